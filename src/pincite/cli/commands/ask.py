"""Answer a question about documents, with exact citations."""

import argparse
from pathlib import Path

from pincite.cli import options
from pincite.cli.output.answers import render_answer
from pincite.cli.output.highlights import check_highlight, write_highlights
from pincite.cli.output.terminal import print_json, tell
from pincite.cli.parser_ahead import parser_started
from pincite.model.answer import Answer


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", nargs="?", metavar="QUESTION", help="in Chinese or English")
    parser.add_argument("files", nargs="*", metavar="FILE", help="a file, a folder or a document's id")
    parser.add_argument(
        "--questions", type=Path, metavar="FILE.jsonl", help='ask many: one {"id", "question", "docs"} a line'
    )
    options.add_collection(parser, "ask this collection, in place of files")
    parser.add_argument("--conversation", metavar="ID", help="any name; questions that share it may follow each other")
    parser.add_argument("--highlight", type=Path, metavar="OUT.pdf", help="write the cited documents, highlighted")
    parser.add_argument("--out", type=Path, metavar="REPORT", help="write the documents that match: .xlsx or .html")
    options.add_json(parser)
    options.add_pages_of(parser)
    options.add_redo_ocr(parser)
    options.add_skip_unreadable(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.questions:
        if arguments.question is not None or arguments.pages_of or arguments.out:
            arguments.usage_error("--questions takes its questions and documents from its file alone")
        from pincite.cli.many_questions import ask_all

        return ask_all(arguments)
    if arguments.question is None or bool(arguments.files) == (arguments.collection is not None):
        arguments.usage_error("give a question in quotes, then at least one file or else --collection")
    check_highlight(arguments, arguments.files)
    if arguments.out:
        from pincite.cli.output.delivery import check_out

        check_out(arguments, arguments.files, of_grid=True)
    plain = arguments.conversation is None and not (arguments.highlight or arguments.pages_of or arguments.redo_ocr)
    with parser_started(arguments.files if plain else []), options.open_library(arguments) as (library, progress):
        documents = options.named_documents(library, arguments)
        answer = library.ask(
            arguments.question,
            documents,
            collection=arguments.collection,
            conversation=arguments.conversation,
            skip_unreadable=arguments.skip_unreadable,
        )
        progress.clear()
        _show(answer, arguments.json)
        write_highlights(library, [answer], arguments.highlight)
        if arguments.out:
            library.write_report(answer, arguments.out)
            tell(f"Wrote {arguments.out}")
    return 0


def _show(answer: Answer, as_json: bool) -> None:
    if as_json:
        print_json(answer)
    else:
        print(render_answer(answer), flush=True)
