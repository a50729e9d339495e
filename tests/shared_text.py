"""Ways in which texts come to share words."""

QUESTIONS = [  # model-written
    "What did you do last summer?",
    "Who inspired you most, and why?",
    "Describe your favourite place.",
    "What would you change about school?",
    "How do you handle a bad day?",
    "Name a book that moved you.",
    "Where will you be in ten years?",
    "What makes a good friend?",
    "Why does it matter?",
    "Have you anything else to add?",
]


def worksheet(text, form="{n}. {question}\n{answer}", questions=QUESTIONS):
    """The text, dealt out as the answers."""
    words = text.split()
    size = len(words) // len(questions) + 1
    return "\n".join(
        form.format(n=n + 1, question=question, answer=" ".join(words[n * size : (n + 1) * size]))
        for n, question in enumerate(questions)
    )


def edited(text, edit, every):
    changes = {"insert": "{} indeed", "replace": "thing", "drop": ""}
    words = (word if n % every else changes[edit].format(word) for n, word in enumerate(text.split(), 1))
    return " ".join(filter(None, words))
