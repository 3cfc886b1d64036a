"""The word lists of judging."""

from pincite.language.word_file import WordFile

WORDS = WordFile("verdicts.toml")
