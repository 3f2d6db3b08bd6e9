#include "analysis/measures.h"

#include "analysis/grammar.h"
#include "base/decimal.h"

enum { PLACES = 6 };

typedef struct {
  WordList spellings;
  const char *base;
  int64_t size; // in the base
} Unit;

static const Unit UNITS[] = {
    {" ml milliliter milliliters millilitre millilitres ", "ml", 1},
    {" cl ", "ml", 10},
    {" dl ", "ml", 100},
    {" l lt ltr liter liters litre litres litr litry litru litra litrow litro litros litri litraa ", "ml", 1000},
    {" mg milligram milligrams milligramm ", "mg", 1},
    {" g gr gram grams gramm gramme grammes gramy gramu gramow gramos grammi grammaa ", "mg", 1000},
    {" kg kilo kilos kilogram kilograms kilogramm kiloa ", "mg", 1000000},
    {" mm millimeter millimeters millimetre millimetres ", "mm", 1},
    {" cm centimeter centimeters centimetre centimetres zentimeter ", "mm", 10},
    {" m meter meters metre metres metr metry metru metrow metro metros metri metria ", "mm", 1000},
    {" oz ounce ounces ", "oz", 1},
    {" lb lbs pound pounds ", "oz", 16},
    {" inch inches zoll ", "inch", 1},
    {" ft foot feet ", "inch", 12},
    {" yd yard yards ", "inch", 36},
};

static const WordList OTHER_UNITS = " w kw v mah gb tb mb hz km psi db h ";

static const Unit *find_unit(Text token) {
  for (size_t i = 0; i < COUNT_OF(UNITS); i++)
    if (is_listed(UNITS[i].spellings, token)) return &UNITS[i];
  return NULL;
}

bool is_unit(Text token) {
  return find_unit(token) || is_listed(OTHER_UNITS, token);
}

// Nobody gives a thousandth of a millilitre or a gram, so 1,500 ml and 1.500 g have a separator of thousands.
static bool has_thousands(Text number, const Unit *unit) {
  bool is_small = unit->size == 1 || text_starts_with(text_of(unit->spellings), TEXT(" g "));
  return is_small && number.size > 4 && number.data[number.size - 4] == '.' && *number.data != '0';
}

Text measure_of(Arena *arena, const Token *number, const Token *end) {
  const Unit *unit = number->is_number && number + 1 < end && number[1].gap != GAP_BOTH && !number[1].is_number
                         ? find_unit(number[1].text)
                         : NULL;
  Rounded amount;
  if (!unit || !decimal_parse(number->text, PLACES, &amount) || amount.inexact || !fits_64_bits(amount.floor))
    return (Text){0};
  Wide in_base = amount.floor * unit->size * (has_thousands(number->text, unit) ? 1000 : 1);
  if (!fits_64_bits(in_base)) return (Text){0};
  char room[DECIMAL_BYTES];
  Text digits = decimal_trim(decimal_format((int64_t)in_base, PLACES, room));
  return text_of(text_format(arena, "%.*s %s", (int)digits.size, digits.data, unit->base));
}
