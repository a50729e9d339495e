"""Marks that one edition prints and the next does not have no say in a text's language or style."""

import re
import unicodedata

import pytest

from pan_common.text.language import language_name, language_of
from pan_common.text.typography import uniform, without_optional_marks

MARKED = {
    "grc": "ὁ δὲ γεωργὸς ἐν τῷ ἀγρῷ ἔμενεν· οὐ γὰρ ἐβούλετο εἰς τὴν πόλιν ἰέναι, οἱ μὲν οὖν παῖδες ἀπῆλθον.",
    "el": "Ὁ ἀγρότης δὲν ἤθελε νὰ πάει στὴν πόλη, γιατὶ εἶναι μακριὰ ἀπὸ τὸ σπίτι του καὶ θὰ βρέξει.",
    "he": "וַיֵּלֶךְ הָאִישׁ אֶל הַשָּׂדֶה וַיַּרְא אֶת הַצֹּאן וַיֹּאמֶר אֶל בְּנוֹ לֵךְ אֶל הָעִיר וְהָבֵא לָנוּ לֶחֶם",
    "ar": "ذَهَبَ الْفَلَّاحُ إِلَى الْحَقْلِ فِي الصَّبَاحِ، وَلَمْ يَرْجِعْ إِلَى بَيْتِهِ إِلَّا بَعْدَ أَنْ غَابَتِ الشَّمْسُ.",
    "ru": "Крестья́нин не хоте́л е́хать в го́род, потому́ что доро́га была́ о́чень плоха́я.",
    "la": "Agricola in agrō manēbat, quod in urbem īre nōlēbat; puerī autem cum mātre suā domum rediērunt.",
}


@pytest.mark.parametrize(("language", "text"), MARKED.items(), ids=list(MARKED))
def test_with_accents_and_vowel_signs_or_without(language, text):
    decomposed = unicodedata.normalize("NFD", text)
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u0345\u05b0-\u05c2\u064b-\u0652]", "", decomposed))
    assert without_optional_marks(text) == bare != text
    assert uniform(text) == uniform(decomposed) == uniform(bare)
    assert {language_of(form) for form in (text, decomposed, bare, bare.upper())} == {language}


def test_a_language_that_spells_with_macrons_is_still_told():
    assert language_of("Zemnieks negribēja braukt uz pilsētu, jo ceļš bija ļoti slikts un ārā lija.") == "lv"


# Model-written.
NEIGHBOURS = {
    "Slovak": "Dnes však nikto nechcel vyjsť z domu, pretože od včera prší. Sestra už nemôže prísť.",
    "Galician": "Hoxe ninguén quixo saír da casa, porque chove. A miña irmá escribe que xa non pode vir.",
    "Afrikaans": "Vandag wou niemand uit die huis gaan nie, want dit reën. My suster kan nie meer kom nie.",
    "Belarusian": "Але сёння ніхто не хацеў выходзіць з дому, бо з учорашняга дня ідзе дождж.",
    "Serbian": "Али данас нико није хтео да изађе из куће, јер од јуче пада киша, а сестра не може да дође.",
    "Serbo-Croatian": "Put vodi od crkve do reke. Ali danas niko nije hteo da izađe iz kuće, jer od juče "
    "pada kiša. Moja sestra piše da više ne može da dođe, iako je vreme lepo i put kratak.",
}


@pytest.mark.parametrize(("name", "text"), NEIGHBOURS.items(), ids=list(NEIGHBOURS))
def test_a_neighbour_or_another_alphabet_does_not_pass_for_a_known_language(name, text):
    assert language_name(language_of(text)) == name
