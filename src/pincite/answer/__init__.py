"""AnswerGenerator: answers, consistency checks and their citations."""
