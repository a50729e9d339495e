"""The lines with which a letter opens and closes. They are its writer's words, however like headings."""

import re
from collections.abc import Sequence

from pan_common.documents.lines import Block
from pan_common.documents.shapes import LONGEST_HEADING

_GREETING = re.compile(
    r"(hi|hello|hey|hiya|(my )?dear(est)?|greetings|(good )?(morning|afternoon|evening)(?=$|,| all| every)"
    r"|to whom it may concern|hallo|liebe[rs]?|sehr geehrte[rs]?|guten (tag|morgen|abend)|moin|bonjour"
    r"|bonsoir|salut|ch[eè]re?s?|hola|querid[oa]s?|estimad[oa]s?|buen[oa]s (días|tardes)|ciao|car[oaie]"
    r"|gentile|buongiorno|salve|cześć|witam|dzień dobry|szanown[ya]|szanowni|привет|здравствуй(те)?"
    r"|добрый день|уважаем(ый|ая|ые)|дорог(ой|ая|ие))\b(,? \S+){0,5}|拝啓|前略|.{1,12}(様|さんへ|您好|你好)",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"(\w+,? ){0,3}(thanks|thank you|regards|wishes|cheers|sincerely|faithfully|love|yours|gratitude"
    r"|gr[uü](ß|ss)(en?)?"
    r"|dank|danke|cordialement|amitiés|merci|saludos?|abrazos?|atentamente|gracias|salut[io]|grazie|pozdrawiam"
    r"|pozdrowienia|poważaniem|dziękuję|уважением|спасибо)( \w+){0,3}( ?[—–-]+)?"
    r"|(all the |very )?best|warmly|take care|(see you|talk|speak) \w+|bye|à bientôt|bien à (vous|toi)"
    r"|a presto|bis \w+|всего \w+|敬具|草々|此致|敬礼|谢谢",
    re.IGNORECASE,
)
_MOST_LINES_BESIDE, _LONGEST = 8, 60  # of an address or a signature; characters
_POSTSCRIPT = re.compile(r"P\.? ?P?\.? ?S\b", re.IGNORECASE)


def greetings_and_sign_offs(blocks: Sequence[Block]) -> set[int]:
    """Two of three signs make one: the usual words, a closing comma, and a place above or below the body."""
    texts = [block.text for block in blocks]
    body = [i for i, text in enumerate(texts) if len(text) > _LONGEST and not _POSTSCRIPT.match(text)]
    above = range(body[0] if body else len(texts))[-_MOST_LINES_BESIDE:]
    below = range(body[-1] + 1 if body else 0, len(texts))[-_MOST_LINES_BESIDE:]

    def is_one(index: int, words: re.Pattern[str], place: range) -> bool:
        text, is_placed = texts[index], index in place
        has_comma = text.endswith(",")
        if has_comma and is_placed and not text.isupper():  # a title page is in capitals
            return True
        return (has_comma or is_placed) and words.fullmatch(text.rstrip(",!")) is not None

    short = (index for index, text in enumerate(texts) if len(text) <= LONGEST_HEADING)
    return {index for index in short if is_one(index, _GREETING, above) or is_one(index, _SIGN_OFF, below)}
