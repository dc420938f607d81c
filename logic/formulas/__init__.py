"""The one language for announcements, questions and puzzle files.

`parser` reads text into the trees of `tree` and `statements`, `checking` looks up their names,
`printing` writes them back, and `meaning` evaluates them. Only `parser` imports Lark.
"""
