"""Made-up writers in three languages. Each has favourite words, and so a style that can be told."""

import json
import random

from run_inputs import SENTENCES

# Model-written. The writers shuffle these words.
_GERMAN = """Der Weg führt von der Kirche hinunter zum Fluss, und wir gehen ihn jeden Morgen zusammen. Aber
heute wollte niemand aus dem Haus, weil es schon seit gestern regnet; deshalb blieb auch ich daheim. Meine
Schwester schreibt, dass sie nicht mehr kommen kann, obwohl die Reise kurz ist. Vielleicht werden wir uns im
Herbst wiedersehen, wenn das Wetter besser wird. Man muss eben warten können! Doch wer hätte gedacht, dass ein
kleiner Garten so viel Arbeit macht? Zwischen den Bäumen liegen noch alte Blätter, die keiner aufhebt."""
_GREEK = """Ο δρόμος κατεβαίνει από την εκκλησία προς το ποτάμι, και τον περπατάμε μαζί κάθε πρωί. Όμως σήμερα
κανείς δεν ήθελε να βγει από το σπίτι, επειδή βρέχει από χθες. Η αδελφή μου γράφει ότι δεν μπορεί πια να
έρθει, αν και το ταξίδι είναι σύντομο. Ίσως ξαναβρεθούμε το φθινόπωρο, όταν ο καιρός θα είναι καλύτερος.
Πρέπει απλώς να περιμένουμε! Ποιος θα το πίστευε πως ένας μικρός κήπος θέλει τόση δουλειά; Ανάμεσα στα δέντρα
μένουν ακόμη παλιά φύλλα, που δεν τα μαζεύει ποτέ κάποιος."""
WORDS = {
    "en": sorted({word for text in SENTENCES for sentence in text for word in sentence.split()}),
    "de": sorted(set(_GERMAN.split())),
    "el": sorted(set(_GREEK.split())),
}


def by(author, chance, words=500, language="en"):
    known = WORDS[language]
    return " ".join(
        chance.choices(known + random.Random(author).sample(known, len(known) // 25) * 8, k=words)
    )


def new_pairs(count, language="en"):
    """Every other pair has one author. None of them is in a corpus or a reference."""
    chance, same = random.Random(1), [number % 2 == 0 for number in range(count)]
    authors = [(1000 + n, n + (1000 if s else 2000)) for n, s in enumerate(same)]
    return [tuple(by(author, chance, language=language) for author in two) for two in authors], same


def strangers(count, language="en"):
    chance = random.Random(2)
    return [by(5000 + number, chance, language=language) for number in range(count)]


def log_file(seed):
    chance = random.Random(seed)
    events = "accepted the connection from", "closed the connection to", "failed to read from the socket of"
    return "\n".join(
        f"2026-03-{chance.randint(1, 28):02} {chance.randrange(24):02}:{chance.randrange(60):02} INFO "
        f"The server {chance.choice(events)} 10.0.{chance.randrange(256)}.{chance.randrange(256)}"
        for _ in range(60)
    )


def write_texts(file, authors, language="en"):
    chance = random.Random(file.name)
    lines = [
        {"author": a, "work": w, "text": by(a, chance, language=language)}
        for a in range(authors)
        for w in "aab"
    ]
    file.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return file


def write_folder(folder, texts, encoding="utf-8"):
    folder.mkdir(parents=True)
    for number, text in enumerate(texts):
        (folder / f"{number:02}.txt").write_text(text, encoding=encoding)
    return folder


def write_author_folders(folder, authors, works=2, language="en", encoding="utf-8"):
    chance = random.Random(3)
    for author in range(authors):
        texts = [by(7000 + author, chance, language=language) for _ in range(works)]
        write_folder(folder / f"Writer {author}", texts, encoding)
    return folder
