"""Two model-written voices in German."""


def _paragraphs(text):
    return [" ".join(block.split()) for block in text.split("\n\n")]


OFFICIAL = _paragraphs("""
Die Überprüfung der eingereichten Unterlagen hat ergeben, dass die Voraussetzungen für die Erteilung der
beantragten Genehmigung zum gegenwärtigen Zeitpunkt nicht erfüllt sind; insbesondere fehlt der Nachweis über
die ordnungsgemäße Ableitung des Oberflächenwassers, welcher gemäß der geltenden Satzung vor Beginn der
Arbeiten zu erbringen ist.

Hinsichtlich der Zufahrt wird darauf hingewiesen, dass deren Breite den Anforderungen der Feuerwehr nicht
genügt. Eine Ausnahme kann nur dann zugelassen werden, wenn durch ein Gutachten belegt wird, dass die
Erreichbarkeit sämtlicher Gebäudeteile auf andere Weise gewährleistet ist; die Kosten des Gutachtens sind
vom Antragsteller zu tragen.

Ferner ist zu berücksichtigen, dass das Grundstück innerhalb des Schutzgebietes liegt, dessen Bestimmungen
die Beseitigung älterer Bäume grundsätzlich untersagen. Soweit eine Fällung unvermeidbar erscheint, ist
deren Notwendigkeit schriftlich darzulegen und durch eine Ersatzpflanzung von entsprechendem Umfang
auszugleichen.

Die fehlenden Nachweise sind innerhalb einer Frist von sechs Wochen bei der zuständigen Stelle einzureichen.
Nach Ablauf dieser Frist wird über den Antrag nach Lage der Akten entschieden; eine Verlängerung wird nur
bei Vorliegen eines wichtigen Grundes gewährt, welcher rechtzeitig und unter Beifügung geeigneter Belege
mitzuteilen ist.
""")

CHATTY = _paragraphs("""
Also, ich sag's dir gleich: Ich kann echt nicht backen! Gestern hab ich's mal wieder probiert, weil mir so
langweilig war, und was soll ich sagen? Das Ding war steinhart. Ich hab noch gedacht, ach komm, das wird
schon. Wurde es aber nicht! Na ja, der Hund hat sich gefreut, der frisst ja eh alles.

Und dann ruft auch noch meine Oma an und fragt, ob ich ihr was vorbeibringe. Ich so: Klar, Oma, mach ich!
Aber was denn bitte? Ich hatte ja nix! Also bin ich schnell zum Bäcker gerannt, hab einen Kuchen geholt und
ihn ein bisschen zerdrückt. Sah dann total selbst gemacht aus, ehrlich!

Sie hat's natürlich sofort gemerkt. Die merkt ja immer alles! Sie guckt mich nur so an und lacht, und ich
werd knallrot. Oh Mann, war mir das peinlich! Aber weißt du was? Wir haben ihn trotzdem ganz aufgegessen,
und jetzt will sie's mir am Sonntag mal richtig zeigen. Ob das was wird?

Ich glaub's ja nicht so recht. Ich hab halt zwei linke Hände, da kann man nix machen! Aber egal, ich geh
hin, und wenn's wieder schiefgeht, dann kauf ich eben wieder einen. Kommst du mit? Ach bitte, komm doch mit!
Dann bin ich wenigstens nicht allein so doof, und Kaffee gibt's auch.
""")
