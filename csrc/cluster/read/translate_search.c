#include "cluster/read/translate_search.h"

#include "cluster/document/terms.h"
#include "cluster/document/variant_table.h"
#include "cluster/document/word_fields.h"
#include "cluster/dsl.h"

enum { MAX_TERMS_IN_A_CLAUSE = 65536 };

// The terms of an `any` share one clause, and so do its targets, as a query may have only so many.
static void write_alternatives(Buffer *out, const TermQueries *queries) {
  Arena *arena = out->arena;
  Texts terms = {0};
  Numbers targets = {0};
  Buffer clauses = {.arena = arena};
  size_t count = 0;
  EACH(item, *queries) {
    TermQuery *query = *item;
    if (query->kind == QUERY_LENT && query->reference) {
      EACH(key, query->keys) *PUSH(arena, targets) = target_number(query->reference, *key);
    } else if (query->kind == QUERY_TERM) {
      *PUSH(arena, terms) = query->term;
    } else {
      count++;
      if (query->kind == QUERY_LENT)
        dsl(&clauses, "{'terms':{'pk':%n}}", &query->keys);
      else if (query->kind == QUERY_START)
        dsl(&clauses, "{'prefix':{'%s':%t}}", field_of_term(query->term), query->term);
      else
        write_term_query_clause(&clauses, query);
    }
  }
  for (size_t first = 0; first < terms.count; first += MAX_TERMS_IN_A_CLAUSE, count++) {
    dsl(&clauses, "%s", terms.count == 1 ? "{\"term\":{\"words\":" : "{\"terms\":{\"words\":[");
    for (size_t i = first; i < MIN(terms.count, first + MAX_TERMS_IN_A_CLAUSE); i++)
      dsl(&clauses, "%t", terms.items[i]);
    if (terms.count > 1) dsl(&clauses, "]");
    dsl(&clauses, "}}");
  }
  for (size_t first = 0; first < targets.count; first += MAX_TERMS_IN_A_CLAUSE, count++) {
    Numbers some = {targets.items + first, MIN(targets.count - first, MAX_TERMS_IN_A_CLAUSE), 0};
    dsl(&clauses, "{'terms':{'targets':%n}}", &some);
  }
  if (count > 1)
    dsl(out, "{'bool':{'should':[%j]}}", buffer_view(&clauses));
  else
    dsl(out, "%j", count ? buffer_view(&clauses) : TEXT("{\"match_none\":{}}"));
}

void write_term_query_clause(Buffer *out, TermQuery *query) {
  if (query->kind != QUERY_ALL) {
    write_alternatives(out, query->kind == QUERY_ANY ? &query->children : &(TermQueries){&query, 1, 1});
    return;
  }
  dsl(out, "{'bool':{'filter':[");
  EACH(child, query->children) write_term_query_clause(out, *child);
  dsl(out, "]}}");
}

// At most, as a node counts them. The terms of an `any` are one clause, and its targets another.
static size_t count_clauses(const TermQuery *query) {
  size_t count = term_query_is_leaf(query);
  bool has_terms = false, has_targets = false;
  EACH(item, query->children) {
    bool is_shared = query->kind == QUERY_ANY && ((*item)->kind == QUERY_TERM || (*item)->reference);
    if (is_shared)
      *((*item)->kind == QUERY_TERM ? &has_terms : &has_targets) = true;
    else
      count += count_clauses(*item);
  }
  return MAX(count + has_terms + has_targets, 1);
}

// Leaves of which one holds wherever the term query does. Of an `all`, the first child will do.
static void add_necessary_leaves(Arena *arena, TermQueries *leaves, TermQuery *query) {
  if (term_query_is_leaf(query) || (query->kind == QUERY_ALL && !query->children.count))
    *PUSH(arena, *leaves) = query;
  else if (query->kind == QUERY_ALL)
    add_necessary_leaves(arena, leaves, query->children.items[0]);
  else
    EACH(child, query->children) add_necessary_leaves(arena, leaves, *child);
}

WordsClause write_words_clause(Buffer *out, const Search *search, size_t least, size_t most_clauses) {
  WordsClause written = {0};
  EACH(word, search->words) written.clauses += count_clauses(*word);
  written.is_loose = written.clauses > most_clauses;
  if (written.is_loose) written.clauses = 0;
  dsl(out, "{'bool':{'minimum_should_match':%d,'should':[", (int64_t)least);
  EACH(word, search->words) {
    TermQuery loose = {.kind = QUERY_ANY};
    if (written.is_loose) {
      add_necessary_leaves(out->arena, &loose.children, *word);
      written.clauses += count_clauses(&loose);
    }
    write_term_query_clause(out, written.is_loose ? &loose : *word);
  }
  dsl(out, "]}}");
  return written;
}

static bool has_conjunction(const TermQueries *queries) {
  EACH(query, *queries)
    if ((*query)->kind == QUERY_ALL || has_conjunction(&(*query)->children)) return true;
  return false;
}

bool words_may_be_scattered(const Search *search, size_t least) {
  return search->varies && (least > 1 || has_conjunction(&search->words));
}

void add_term_query_marks(Arena *arena, Map *marks, const TermQueries *queries) {
  EACH(item, *queries) {
    const TermQuery *query = *item;
    if (query->reference)
      map_entry(arena, marks, difference_mark(arena, query->reference));
    else if (query->term.size)
      map_entry(arena, marks, term_difference_mark(query->term));
    add_term_query_marks(arena, marks, &query->children);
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

static void write_term_query(Buffer *out, const TermQuery *query) {
  if (!term_query_is_leaf(query) && query->children.count == 1) {
    write_term_query(out, query->children.items[0]);
    return;
  }
  dsl(out, "{'kind':%d", (int64_t)query->kind);
  if (query->kind == QUERY_LENT && !query->reference) {
    dsl(out, "'keys':%n", &query->keys);
  } else if (query->kind == QUERY_LENT) {
    dsl(out, "'id':%d,'numbers':%n", (int64_t)query->reference->id, &query->keys);
    if (query->reference->varies) dsl(out, "'section':%d", section_key(query->reference));
    if (query->reference->varies && query->publisher) dsl(out, "'publisher':%d", section_key(query->publisher));
  } else if (term_query_is_leaf(query)) {
    dsl(out, "'term':%t", bytes_as_characters(out->arena, query->term));
  } else {
    dsl(out, "'children':[");
    EACH(child, query->children) write_term_query(out, *child);
    dsl(out, "]");
  }
  dsl(out, "'share':%d}", (int64_t)query->share);
}

void write_words_parameter(Buffer *out, const Search *search) {
  dsl(out, "'words':[");
  EACH(word, search->words) write_term_query(out, *word);
  dsl(out, "]");
}

void write_signals_parameter(Buffer *out, const Signals *signals) {
  dsl(out, "'signals':[");
  EACH(signal, *signals) {
    dsl(out, "{'worth':%d,'query':", (int64_t)signal->worth);
    write_term_query(out, signal->query);
    dsl(out, "}");
  }
  dsl(out, "]");
}
