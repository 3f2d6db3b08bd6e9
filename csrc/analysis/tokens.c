#include "analysis/tokens.h"

#include "base/buffer.h"

#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>

enum { MAX_CODE_BYTES = 128, MAX_FOLDED_BYTES = 4 * MAX_TOKEN_BYTES };

typedef enum { PUNCTUATION, SPACE, DIGIT, FRACTION, LETTER, MARK } Class;

typedef struct {
  int32_t code;
  Class class;
  size_t end;
} Character;

typedef struct {
  Tokenizer *tokenizer;
  Arena *arena;
  Text text;
  Tokens tokens;
  Buffer folded;
  Gap gap;
} Cutter;

typedef struct {
  UChar *items;
  int32_t count;
} Units;

static void check(UErrorCode status) {
  if (U_FAILURE(status)) fail(STORAGE, "ICU cannot analyse a text: %s", u_errorName(status));
}

static Class class_beyond_ascii(int32_t code) {
  enum { ZERO_WIDTH_SPACE = 0x200b, MODIFIER_APOSTROPHE = 0x2bc };
  if (code < 0 || code == MODIFIER_APOSTROPHE) return PUNCTUATION;
  if (code == ZERO_WIDTH_SPACE || u_isUWhiteSpace(code)) return SPACE;
  uint32_t category = U_GET_GC_MASK(code);
  if (category & (U_GC_M_MASK | U_GC_CF_MASK) || u_hasBinaryProperty(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT))
    return MARK;
  if (category & (U_GC_L_MASK | U_GC_NL_MASK)) return LETTER;
  if (category & U_GC_ND_MASK) return DIGIT;
  return category & U_GC_NO_MASK ? FRACTION : PUNCTUATION;
}

// Past the end there are spaces.
static inline Character character_at(Text text, size_t at) {
  if (at >= text.size) return (Character){' ', SPACE, at};
  char byte = text.data[at];
  if (!(byte & 0x80))
    return (Character){byte,
                       is_letter(byte)  ? LETTER
                       : is_digit(byte) ? DIGIT
                       : byte <= ' '    ? SPACE
                                        : PUNCTUATION,
                       at + 1};
  int32_t code = text_next_character(text, &at);
  return (Character){code, class_beyond_ascii(code), at};
}

static Units units_of(Arena *arena, Text text) {
  Units units = {RAW_ARRAY(arena, UChar, text.size + 1), 0};
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8WithSub(units.items, (int32_t)text.size + 1, &units.count, text.data, (int32_t)text.size, 0xfffd, NULL,
                       &status);
  check(status);
  return units;
}

static Units normalized(Arena *arena, const UNormalizer2 *(*form)(UErrorCode *), Units units) {
  for (int32_t capacity = 2 * units.count + 8;;) {
    UErrorCode status = U_ZERO_ERROR;
    Units result = {RAW_ARRAY(arena, UChar, (size_t)capacity), 0};
    result.count = unorm2_normalize(form(&status), units.items, units.count, result.items, capacity, &status);
    capacity = result.count + 1;
    if (status == U_BUFFER_OVERFLOW_ERROR) continue;
    check(status);
    return result;
  }
}

static void add_character(Buffer *out, int32_t code) {
  uint8_t *bytes = (uint8_t *)buffer_room(out, U8_MAX_LENGTH);
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code);
  out->size += size;
}

// Elsewhere a mark is a vowel or makes another letter, as in Devanagari, kana and й.
static bool is_accent(UChar base, UChar mark) {
  enum { CYRILLIC_I = 0x438, BREVE = 0x306 };
  if (u_charType(mark) != U_NON_SPACING_MARK || (base == CYRILLIC_I && mark == BREVE)) return false;
  UErrorCode status = U_ZERO_ERROR;
  UScriptCode script = uscript_getScript(base, &status);
  return script == USCRIPT_LATIN || script == USCRIPT_GREEK || script == USCRIPT_CYRILLIC || script == USCRIPT_ARABIC ||
         script == USCRIPT_HEBREW;
}

// For the letters that Unicode does not take apart. NULL for the others.
static const char *plain_spelling(int32_t code) {
  switch (code) {
    case u'æ': return "ae";
    case u'œ': return "oe";
    case u'þ': return "th";
    case u'ø': return "o";
    case u'ł': return "l";
    case u'ı': return "i";
    case u'ħ': return "h";
    case u'đ':
    case u'ð': return "d";
    default: return NULL;
  }
}

static void add_folded(Buffer *out, Text text) {
  Arena *arena = out->arena;
  Units units = normalized(arena, unorm2_getNFKCCasefoldInstance, units_of(arena, text_cut(text, MAX_FOLDED_BYTES)));
  units = normalized(arena, unorm2_getNFDInstance, units);
  int32_t kept = 0;
  for (int32_t i = 0; i < units.count; i++)
    if (!kept || !is_accent(units.items[kept - 1], units.items[i])) units.items[kept++] = units.items[i];
  units = normalized(arena, unorm2_getNFCInstance, (Units){units.items, kept});
  for (int32_t at = 0, code; at < units.count;) {
    U16_NEXT(units.items, at, units.count, code);
    if (plain_spelling(code))
      buffer_text(out, text_of(plain_spelling(code)));
    else if (code >= 0x80 || is_letter((char)code) || is_digit((char)code))
      add_character(out, code);
  }
}

// Of what has been folded since `start`. A buffer that grows leaves its old bytes where they are.
static inline void add_token(Cutter *cutter, size_t start, size_t from, size_t to, bool is_number) {
  Text text = text_after(buffer_view(&cutter->folded), start);
  if (!text.size) return;
  *PUSH(cutter->arena, cutter->tokens) =
      (Token){text_cut(text, MAX_TOKEN_BYTES), (uint32_t)from, (uint32_t)to, cutter->gap, is_number};
  cutter->gap = GAP_NONE;
}

static void add_foreign_word(Cutter *cutter, size_t from, size_t to) {
  size_t start = cutter->folded.size;
  add_folded(&cutter->folded, (Text){cutter->text.data + from, to - from});
  add_token(cutter, start, from, to, false);
}

static void close_breaker(void *breaker) {
  ubrk_close(breaker);
}

static void close_text(void *text) {
  utext_close(text);
}

static void add_unspaced_words(Cutter *cutter, size_t from, size_t to) {
  Tokenizer *tokenizer = cutter->tokenizer;
  UErrorCode status = U_ZERO_ERROR;
  if (!tokenizer->breaker) {
    void **owned = arena_defer(tokenizer->arena, close_breaker);
    tokenizer->breaker = *owned = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
  }
  void **text = arena_defer(cutter->arena, close_text);
  *text = utext_openUTF8(NULL, cutter->text.data + from, (int64_t)(to - from), &status);
  check(status);
  ubrk_setUText(tokenizer->breaker, *text, &status);
  check(status);
  for (int32_t start = 0, end; (end = ubrk_next(tokenizer->breaker)) != UBRK_DONE; start = end)
    add_foreign_word(cutter, from + (size_t)start, from + (size_t)end);
}

static bool is_written_without_spaces(int32_t code) {
  enum { FIRST_THAI = 0xe00 };
  if (code < FIRST_THAI) return false;
  int32_t kind = u_getIntPropertyValue(code, UCHAR_LINE_BREAK);
  return kind == U_LB_COMPLEX_CONTEXT || kind == U_LB_IDEOGRAPHIC;
}

// Where the 's of "women's" ends, or `at` if there is none.
static size_t after_possessive(Text text, size_t at) {
  Character sign = character_at(text, at);
  if (sign.code != '\'' && sign.code != u'’' && sign.code != u'ʼ' && sign.code != u'´' && sign.code != '`') return at;
  Character letter = character_at(text, sign.end);
  return (letter.code | 0x20) == 's' && character_at(text, letter.end).class < LETTER ? letter.end : at;
}

static size_t cut_letters(Cutter *cutter, size_t from) {
  Text text = cutter->text;
  size_t to = from, start = cutter->folded.size;
  while (to < text.size && is_letter(text.data[to])) to++;
  size_t ascii_end = to;
  bool is_unspaced = false;
  for (Character next; (next = character_at(text, to)).class >= LETTER; to = next.end)
    is_unspaced |= is_written_without_spaces(next.code);
  if (is_unspaced) {
    add_unspaced_words(cutter, from, to);
    return to;
  }
  if (to == ascii_end) {
    char *lower = buffer_room(&cutter->folded, to - from);
    for (size_t i = from; i < to; i++) *lower++ = (char)(text.data[i] | 0x20);
    cutter->folded.size += to - from;
  } else {
    add_folded(&cutter->folded, (Text){text.data + from, to - from});
  }
  size_t end = after_possessive(text, to);
  if (end > to) buffer_byte(&cutter->folded, 's');
  add_token(cutter, start, from, end, false);
  return end;
}

static size_t after_digits(Text text, size_t at) {
  for (Character next; (next = character_at(text, at)).class == DIGIT;) at = next.end;
  return at;
}

// Where the digits end that follow a point or a comma at `at`, or `at` if there are none.
static size_t after_decimals(Text text, size_t at) {
  Character sign = character_at(text, at);
  if (sign.code != '.' && sign.code != ',' && sign.code != u'．' && sign.code != u'，') return at;
  size_t end = after_digits(text, sign.end);
  return end > sign.end ? end : at;
}

static void add_number(Cutter *cutter, size_t from, size_t to) {
  size_t start = cutter->folded.size;
  for (size_t at = from; at < to;) {
    Character next = character_at(cutter->text, at);
    buffer_byte(&cutter->folded, (char)(next.class == DIGIT ? '0' + u_charDigitValue(next.code) : '.'));
    at = next.end;
  }
  add_token(cutter, start, from, to, true);
}

// 1,5 is one number, and 38,39,40 is three.
static size_t cut_numbers(Cutter *cutter, size_t from) {
  Text text = cutter->text;
  size_t to = after_digits(text, from), end = after_decimals(text, to);
  if (after_decimals(text, end) != end)
    for (; end != to; to = end, end = after_decimals(text, to)) {
      add_number(cutter, from, to);
      from = character_at(text, to).end;
      cutter->gap = GAP_PUNCTUATION;
    }
  add_number(cutter, from, end);
  return end;
}

// ² is 2, and ½ is 1/2.
static size_t cut_fraction(Cutter *cutter, size_t from, size_t to) {
  Buffer plain = {.arena = cutter->arena};
  add_folded(&plain, (Text){cutter->text.data + from, to - from});
  for (size_t at = 0; at < plain.size; at++) {
    size_t start = cutter->folded.size;
    while (at < plain.size && is_digit(plain.data[at])) buffer_byte(&cutter->folded, plain.data[at++]);
    add_token(cutter, start, from, to, true);
  }
  return to;
}

Tokens tokens_of(Tokenizer *tokenizer, Arena *arena, Text text) {
  Cutter cutter = {tokenizer, arena, text, .folded = {.arena = arena}, .gap = GAP_BOTH};
  buffer_room(&cutter.folded, text.size);
  cutter.tokens.capacity = text.size / 4 + 1;
  cutter.tokens.items = RAW_ARRAY(arena, Token, cutter.tokens.capacity);
  for (size_t at = 0; at < text.size;) {
    Character next = character_at(text, at);
    switch (next.class) {
      case LETTER: at = cut_letters(&cutter, at); continue;
      case DIGIT: at = cut_numbers(&cutter, at); continue;
      case FRACTION: at = cut_fraction(&cutter, at, next.end); continue;
      case SPACE: cutter.gap |= GAP_SPACE; break;
      case PUNCTUATION: cutter.gap |= GAP_PUNCTUATION; break;
      case MARK: break;
    }
    at = next.end;
  }
  return cutter.tokens;
}

static Text join(Arena *arena, const Token *first, size_t count, size_t most, bool with_points) {
  char *joined = arena_alloc(arena, most + MAX_TOKEN_BYTES);
  size_t size = 0;
  for (const Token *token = first; token < first + count && size < most; token++)
    for (size_t i = 0; i < token->text.size; i++)
      if (with_points || token->text.data[i] != '.') joined[size++] = token->text.data[i];
  return text_cut((Text){joined, size}, most);
}

Text tokens_joined(Arena *arena, const Token *first, size_t count) {
  return join(arena, first, count, MAX_TOKEN_BYTES, true);
}

Text tokens_as_code(Arena *arena, const Token *first, size_t count) {
  return join(arena, first, count, MAX_CODE_BYTES, false);
}

Text text_lowered(Arena *arena, Text text) {
  Buffer lower = {.arena = arena};
  for (size_t at = 0; at < text.size;) {
    int32_t code = text.data[at] & 0x80 ? text_next_character(text, &at) : text.data[at++];
    if (code >= 0)
      add_character(&lower, code < 0x80 && !is_letter((char)code) ? code : code < 0x80 ? code | 0x20 : u_tolower(code));
  }
  return buffer_view(&lower);
}

Text text_cut(Text text, size_t size) {
  if (text.size <= size) return text;
  while (size && U8_IS_TRAIL(text.data[size])) size--;
  return (Text){text.data, size};
}

size_t text_length(Text text) {
  size_t length = 0;
  for (size_t i = 0; i < text.size; i++) length += !U8_IS_TRAIL(text.data[i]);
  return length;
}
