#include "analysis/grammar.h"

static const Grammar GRAMMARS[] = {
    {"en", .small = " a an and at by for from in of on or the to with ", .asides = " for with compatible fits ",
     .prepositions = " for with in without ", .without = " without no non ", .free = " free ", .lacking = " less ",
     .at_most = " under below less_than cheaper_than up_to at_most ", .at_least = " over above more_than at_least ",
     .from = " from between ", .to = " to and ", .money = " euro euros dollar dollars bucks quid ",
     .measures = " year years yrs month months hour hours watt watts people person persons pieces pcs degrees ",
     .negations = " not non ", .size = " size sizes sz ", .colour = " color colors colour colours ",
     .irregular = " knives>knife scarves>scarf shelves>shelf leaves>leaf loaves>loaf halves>half calves>calf"
                  " wolves>wolf hooves>hoof wives>wife mice>mouse "},

    {"cs", .small = " a do i k na nebo o od pro s se v ve z ze ", .asides = " pro na s se ",
     .prepositions = " pro na s se do k v ve z ze bez ", .without = " bez ",
     .at_most = " do pod mene_nez levnejsi_nez ", .at_least = " nad pres vice_nez ", .from = " od mezi ",
     .to = " do az a ", .money = " kc korun euro eura ", .measures = " let roku roky mesicu hodin osob kusu ks ",
     .negations = " ne nikoli krome ", .size = " velikost velikosti vel ", .colour = " barva barvy barve ",
     .irregular = " stul>stol nuz>noz vuz>voz ",
     .endings = " a e i o u y ou em am im um ach ech ich ami emi imi eho emu iho imu ych ym ymi ",
     .inner_endings = " i em am im um "},

    {"da", .small = " af den det eller en et for i med og pa til ", .asides = " for med til ",
     .prepositions = " for med til i af uden ", .without = " uden ", .free = " fri ", .lacking = " fri ",
     .at_most = " under op_til mindre_end ", .at_least = " over mere_end ", .from = " fra mellem ", .to = " til og ",
     .money = " kr kroner euro ", .measures = " ar maneder timer personer stk ", .negations = " ikke ",
     .size = " storrelse stoerrelse str ", .colour = " farve ", .compounds = true, .umlauts = true},

    {"de", .small = " am an auf aus das dem den der des die ein eine fur im in mit oder und von zu zum zur ",
     .asides = " fur mit ", .prepositions = " fur furs fuer mit in im aus von zum zur ohne ", .without = " ohne ",
     .free = " frei ", .lacking = " los frei ", .at_most = " bis bis_zu unter weniger_als maximal hochstens ",
     .at_least = " uber ueber mehr_als mindestens ", .from = " ab von zwischen ", .to = " bis und ",
     .money = " euro franken fr ", .measures = " jahre jahren monate monaten stunden watt personen stuck grad ",
     .negations = " nicht kein keine ausser ", .size = " grosse groesse gr ", .colour = " farbe ", .compounds = true,
     .umlauts = true},

    {"es", .small = " a al con de del el en la las los o para por un una y ", .asides = " para con ",
     .without = " sin ", .at_most = " hasta menos_de por_menos_de ", .at_least = " mas_de ", .from = " de desde entre ",
     .to = " a y hasta ", .money = " euro euros dolares pesos ", .measures = " anos meses horas personas piezas ",
     .negations = " no ", .size = " talla tamano numero ", .colour = " color ", .head_first = true},

    {"fi", .small = " ja tai ", .prepositions = " ilman ", .without = " ilman ", .at_most = " alle enintaan ",
     .at_least = " yli vahintaan ", .money = " e euro euroa euron ", .measures = " v vuotta vuotiaille kk henkea kpl ",
     .negations = " ei ", .size = " koko kokoa ", .colour = " vari ", .compounds = true, .umlauts = true},

    {"fr", .small = " a au aux avec d de des du en et l la le les ou par pour sur un une ", .asides = " pour avec ",
     .without = " sans ", .at_most = " moins_de a_moins_de jusqu_a ", .at_least = " plus_de a_plus_de ",
     .from = " de entre a_partir_de ", .to = " a et ", .money = " euro euros dollars francs ",
     .measures = " ans mois heures personnes pieces ", .negations = " pas non sauf ", .size = " taille pointure ",
     .colour = " couleur coloris ", .head_first = true},

    {"it", .small = " a al con d da dei del della di e gli i il in l la le lo o per su un una ", .asides = " per con ",
     .without = " senza ", .at_most = " sotto sotto_i meno_di fino_a ", .at_least = " sopra sopra_i oltre piu_di ",
     .from = " da tra ", .to = " a e ", .money = " euro dollari ", .measures = " anni mesi ore persone pezzi ",
     .negations = " non ", .size = " taglia misura numero ", .colour = " colore ", .head_first = true},

    {"nl", .small = " de een en het in met of op te van voor ", .asides = " voor met ",
     .prepositions = " voor met in van zonder ", .without = " zonder ", .free = " vrij ", .lacking = " loos vrij ",
     .at_most = " tot onder onder_de minder_dan ", .at_least = " boven boven_de meer_dan ",
     .from = " van vanaf tussen ", .to = " tot en ", .money = " euro ",
     .measures = " jaar maanden uur watt personen stuks ", .negations = " niet geen ", .size = " maat mt ",
     .colour = " kleur ", .compounds = true},

    {"no", .small = " av den det eller en et for i med og pa til ", .asides = " for med til ",
     .prepositions = " for med til i av uten ", .without = " uten ", .free = " fri ", .lacking = " fri ",
     .at_most = " under opptil inntil mindre_enn ", .at_least = " over mer_enn ", .from = " fra mellom ",
     .to = " til og ", .money = " kr kroner euro ", .measures = " ar maneder timer personer stk ",
     .negations = " ikke ", .size = " storrelse stoerrelse str ", .colour = " farge ", .compounds = true,
     .umlauts = true},

    {"pl", .small = " dla do i lub na o od w we z ze ", .asides = " dla do z ze ", .without = " bez ",
     .at_most = " do ponizej mniej_niz ", .at_least = " ponad powyzej wiecej_niz ", .from = " od miedzy ",
     .to = " do a ", .money = " zl zlotych zlote euro ", .measures = " lat lata miesiecy godzin osob sztuk szt ",
     .negations = " nie oprocz ", .size = " rozmiar rozmiarze rozm ", .colour = " kolor kolorze ",
     .endings = " a e i o u y em om ow ach ami ej ego emu ich ych im ym imi ymi ", .inner_endings = " i em om ",
     .head_first = true},

    {"pt", .small = " a as com da das de do dos e em na no o os ou para por um uma ", .asides = " para com ",
     .without = " sem ", .at_most = " ate menos_de abaixo_de ", .at_least = " mais_de acima_de ",
     .from = " de entre a_partir_de ", .to = " a e ate ", .money = " euro euros reais ",
     .measures = " anos meses horas pessoas pecas ", .negations = " nao ", .size = " tamanho tam numero ",
     .colour = " cor ", .head_first = true},

    {"ru", .small = " в для и из или к на от по с со ", .asides = " для с со ",
     .prepositions = " для с со в из на без ", .without = " без ", .at_most = " до дешевле ",
     .at_least = " дороже свыше ", .from = " от ", .to = " до ", .money = " р руб рублей евро ",
     .measures = " лет года месяцев часов шт кг г л мл м см мм ", .negations = " не кроме ", .size = " размер размера ",
     .colour = " цвет цвета "},

    {"sk", .small = " a alebo do i k na o od pre s so v vo z zo ", .asides = " pre na s so ",
     .prepositions = " pre na s so do k v vo z zo bez ", .without = " bez ", .at_most = " do pod menej_ako ",
     .at_least = " nad viac_ako ", .from = " od medzi ", .to = " do az a ", .money = " euro eura ",
     .measures = " rokov roky mesiacov hodin osob kusov ks ", .negations = " nie okrem ",
     .size = " velkost velkosti vel ", .colour = " farba farby farbe ",
     .endings = " a e i o u y ou om am ov och ach ami ej eho emu ych ich ym im ymi imi ", .inner_endings = " i om am "},

    {"sv", .small = " av den det eller en ett for i med och pa till ", .asides = " for med till ",
     .prepositions = " for med till i av utan ", .without = " utan ", .free = " fri ", .lacking = " fri ",
     .at_most = " under upp_till mindre_an ", .at_least = " over mer_an ", .from = " fran mellan ", .to = " till och ",
     .money = " kr kronor euro ", .measures = " ar manader timmar personer st ", .negations = " inte ej ",
     .size = " storlek stl strl ", .colour = " farg ", .compounds = true, .umlauts = true},
};

const Grammar *grammar_of(const char *code) {
  static const Grammar UNKNOWN = {.code = ""};
  for (size_t i = 0; i < COUNT_OF(GRAMMARS); i++)
    if (strcmp(GRAMMARS[i].code, code) == 0) return &GRAMMARS[i];
  return &UNKNOWN;
}

bool list_take(WordList *list, Text *entry) {
  if (!*list || !(*list)[1]) return false;
  const char *start = *list + 1;
  for (*list = start; **list != ' ';) ++*list;
  *entry = (Text){start, (size_t)(*list - start)};
  return true;
}

bool is_listed(WordList list, Text token) {
  for (Text entry; list_take(&list, &entry);)
    if (*entry.data == *token.data && text_equal(entry, token)) return true;
  return false;
}

static size_t phrase_length(Text phrase, const Token *first, const Token *end) {
  for (const Token *token = first; token < end && text_starts_with(phrase, token->text); token++) {
    if (phrase.size == token->text.size) return (size_t)(token + 1 - first);
    if (phrase.data[token->text.size] != '_') break;
    phrase = text_after(phrase, token->text.size + 1);
  }
  return 0;
}

size_t listed_phrase(WordList list, const Token *first, const Token *end) {
  size_t longest = 0;
  for (Text entry; first < end && list_take(&list, &entry);)
    if (*entry.data == *first->text.data) longest = MAX(longest, phrase_length(entry, first, end));
  return longest;
}

bool grammar_is_without(const Grammar *grammar, Text token) {
  WordList list = grammar->without;
  Text first;
  return list_take(&list, &first) && text_equal(first, token);
}
