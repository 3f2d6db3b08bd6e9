#include "cluster/read/translate_search.h"

#include "cluster/document/variant_table.h"
#include "cluster/document/word_fields.h"

enum { MAX_TERMS_IN_A_CLAUSE = 65536 };

// The terms of an `any` share one clause, and so do its targets, as a query may have only so many.
static void write_alternatives(Buffer *out, const Clues *clues) {
  Arena *arena = out->arena;
  Texts terms = {0};
  Numbers targets = {0};
  dsl(out, "{'bool':{'should':[");
  if (!clues->count) dsl(out, "{'match_none':{}}");
  EACH(item, *clues) {
    Clue *clue = *item;
    if (clue->kind == CLUE_LENT && !clue->reference)
      dsl(out, "{'terms':{'pk':%n}}", &clue->keys);
    else if (clue->kind == CLUE_LENT)
      EACH(key, clue->keys) *PUSH(arena, targets) = target_number(clue->reference, *key);
    else if (clue->kind == CLUE_TERM)
      *PUSH(arena, terms) = clue->term;
    else if (clue->kind == CLUE_START)
      dsl(out, "{'prefix':{'%s':%t}}", field_of_term(clue->term), clue->term);
    else
      write_clue_clause(out, clue);
  }
  for (size_t first = 0; first < terms.count; first += MAX_TERMS_IN_A_CLAUSE) {
    dsl(out, "{'terms':{'words':[");
    for (size_t i = first; i < MIN(terms.count, first + MAX_TERMS_IN_A_CLAUSE); i++) dsl(out, "%t", terms.items[i]);
    dsl(out, "]}}");
  }
  for (size_t first = 0; first < targets.count; first += MAX_TERMS_IN_A_CLAUSE) {
    Numbers some = {targets.items + first, MIN(targets.count - first, MAX_TERMS_IN_A_CLAUSE), 0};
    dsl(out, "{'terms':{'targets':%n}}", &some);
  }
  dsl(out, "]}}");
}

void write_clue_clause(Buffer *out, Clue *clue) {
  if (clue->kind != CLUE_ALL) {
    write_alternatives(out, clue->kind == CLUE_ANY ? &clue->children : &(Clues){&clue, 1, 1});
    return;
  }
  dsl(out, "{'bool':{'filter':[");
  EACH(child, clue->children) write_clue_clause(out, *child);
  dsl(out, "]}}");
}

// At most, as a node counts them. The terms of an `any` are one clause, and its targets another.
static size_t count_clauses(const Clue *clue) {
  size_t count = clue_is_leaf(clue);
  bool has_terms = false, has_targets = false;
  EACH(item, clue->children) {
    bool is_shared = clue->kind == CLUE_ANY && ((*item)->kind == CLUE_TERM || (*item)->reference);
    if (is_shared)
      *((*item)->kind == CLUE_TERM ? &has_terms : &has_targets) = true;
    else
      count += count_clauses(*item);
  }
  return MAX(count + has_terms + has_targets, 1);
}

// Leaves of which one holds wherever the clue does. Of an `all`, the first child will do.
static void add_necessary_leaves(Arena *arena, Clues *leaves, Clue *clue) {
  if (clue_is_leaf(clue) || (clue->kind == CLUE_ALL && !clue->children.count))
    *PUSH(arena, *leaves) = clue;
  else if (clue->kind == CLUE_ALL)
    add_necessary_leaves(arena, leaves, clue->children.items[0]);
  else
    EACH(child, clue->children) add_necessary_leaves(arena, leaves, *child);
}

WordsClause write_words_clause(Buffer *out, const Search *search, size_t least, size_t most_clauses) {
  WordsClause written = {0};
  EACH(word, search->words) written.clauses += count_clauses(*word);
  written.is_loose = written.clauses > most_clauses;
  if (written.is_loose) written.clauses = 0;
  dsl(out, "{'bool':{'minimum_should_match':%d,'should':[", (int64_t)least);
  EACH(word, search->words) {
    Clue loose = {.kind = CLUE_ANY};
    if (written.is_loose) {
      add_necessary_leaves(out->arena, &loose.children, *word);
      written.clauses += count_clauses(&loose);
    }
    write_clue_clause(out, written.is_loose ? &loose : *word);
  }
  dsl(out, "]}}");
  return written;
}

static bool has_conjunction(const Clues *clues) {
  EACH(clue, *clues)
    if ((*clue)->kind == CLUE_ALL || has_conjunction(&(*clue)->children)) return true;
  return false;
}

bool words_may_be_scattered(const Search *search, size_t least) {
  return search->varies && (least > 1 || has_conjunction(&search->words));
}

void add_clue_marks(Arena *arena, Map *marks, const Clues *clues) {
  EACH(item, *clues) {
    const Clue *clue = *item;
    if (clue->reference)
      map_entry(arena, marks, difference_mark(arena, clue->reference));
    else if (clue->term.size)
      map_entry(arena, marks, term_difference_mark(clue->term));
    add_clue_marks(arena, marks, &clue->children);
  }
}

// A character for each byte, as Painless compares them.
static Text bytes_as_characters(Arena *arena, Text bytes) {
  Buffer text = {.arena = arena};
  for (size_t i = 0; i < bytes.size; i++) {
    uint8_t byte = (uint8_t)bytes.data[i];
    if (byte >= 0x80) buffer_byte(&text, (char)(0xc0 | byte >> 6));
    buffer_byte(&text, (char)(byte >= 0x80 ? byte & 0xbf : byte));
  }
  return buffer_view(&text);
}

static void write_clue(Buffer *out, const Clue *clue) {
  if (!clue_is_leaf(clue) && clue->children.count == 1) {
    write_clue(out, clue->children.items[0]);
    return;
  }
  dsl(out, "{'kind':%d", (int64_t)clue->kind);
  if (clue->kind == CLUE_LENT && !clue->reference) {
    dsl(out, "'keys':%n", &clue->keys);
  } else if (clue->kind == CLUE_LENT) {
    dsl(out, "'id':%d,'numbers':%n", (int64_t)clue->reference->id, &clue->keys);
    if (clue->reference->varies) dsl(out, "'section':%d", section_key(clue->reference));
    if (clue->reference->varies && clue->publisher) dsl(out, "'publisher':%d", section_key(clue->publisher));
  } else if (clue_is_leaf(clue)) {
    dsl(out, "'term':%t", bytes_as_characters(out->arena, clue->term));
  } else {
    dsl(out, "'children':[");
    EACH(child, clue->children) write_clue(out, *child);
    dsl(out, "]");
  }
  dsl(out, "'share':%d}", (int64_t)clue->share);
}

void write_words_parameter(Buffer *out, const Search *search) {
  dsl(out, "'words':[");
  EACH(word, search->words) write_clue(out, *word);
  dsl(out, "]");
}

void write_signals_parameter(Buffer *out, const Signals *signals) {
  dsl(out, "'signals':[");
  EACH(signal, *signals) {
    dsl(out, "{'worth':%d,'clue':", (int64_t)signal->worth);
    write_clue(out, signal->clue);
    dsl(out, "}");
  }
  dsl(out, "]");
}
