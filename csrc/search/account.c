#include "search/account.h"

#include "model/publishing.h"
#include "model/spread.h"
#include "query/describe.h"
#include "search/conditions.h"

#include <inttypes.h>

static const char *title_of(const TermQuery *leaf) {
  bool is_start = leaf->kind == QUERY_START || (leaf->kind == QUERY_LENT && term_kind(leaf->term) == TERM_WORD);
  switch (term_kind(leaf->term)) {
    case TERM_PAIR: return "the neighbours";
    case TERM_LACK: return "the lack of";
    case TERM_MEASURE: return "the measure";
    case TERM_HEAD: return leaf->kind == QUERY_START ? "a head that ends" : "the head";
    case TERM_TAIL: return "a compound that ends";
    case TERM_CODE_PART: return "a part of a code that begins";
    case TERM_CODE: return is_start ? "a code that begins" : "the code";
    default: return is_start ? "a word that begins" : "a form of";
  }
}

static void describe_term_query(Buffer *out, const TermQuery *query) {
  EACH(child, query->children) {
    bool is_nested = (*child)->children.count > 1;
    if (child > query->children.items) buffer_text(out, query->kind == QUERY_ANY ? TEXT(" or ") : TEXT(" and "));
    if (is_nested) buffer_byte(out, '(');
    describe_term_query(out, *child);
    if (is_nested) buffer_byte(out, ')');
  }
  if (!term_query_is_leaf(query)) return;
  TermKind kind = term_kind(query->term);
  Text text = term_text(query->term);
  if (kind == TERM_HEAD || kind == TERM_TAIL) text = term_text(term_backwards(out->arena, kind, (Text){0}, text));
  if (kind == TERM_TITLE)
    buffer_text(out, TEXT("the whole name"));
  else
    buffer_format(out, "%s " QUOTED, title_of(query), SHOW(text));
  if (query->reference) buffer_format(out, " in its %.*s", SHOW(query->reference->name));
}

static void describe_sense(Buffer *out, const Token *token, const Sense *sense) {
  if (sense->demand == CONDITION) return;
  buffer_format(out, "  %.*s: ", SHOW(token->text));
  if (sense->demand != NEEDED) buffer_text(out, sense->demand == SMALL ? TEXT("not required") : TEXT("unwanted"));
  if (sense->demand != NEEDED && sense->query->children.count) buffer_text(out, TEXT("; "));
  EACH(word, sense->mends)
    buffer_format(out, "%s" QUOTED "%s", word == sense->mends.items ? "a typo of " : " or ", SHOW(*word),
                  word + 1 == sense->mends.items + sense->mends.count ? "; " : "");
  if (sense->demand == NEEDED && !sense->query->children.count) buffer_text(out, TEXT("nothing has it"));
  describe_term_query(out, sense->query);
  buffer_byte(out, '\n');
}

static void describe_condition(Buffer *out, Source *source, Condition *condition) {
  buffer_format(out, "  " QUOTED " is a condition:\n", SHOW(condition->text));
  const Filter *filter = condition->kind == PRICE_LIMIT ? filter_offer(out->arena, condition->amounts)
                                                        : conditions_filter(source, &(Conditions){condition, 1, 1});
  describe_filter(out, source->plan, filter, 2);
}

static void describe_kind(Buffer *out, const Searching *searching) {
  buffer_text(out, searching->keeps_to_kind ? TEXT("  it names a kind: ")
                                            : TEXT("  it names no kind, as all its words are found only without "));
  describe_term_query(out, searching->understanding->kind);
  buffer_byte(out, '\n');
}

void account_of_text(const Searching *searching, Buffer *out) {
  const Understanding *it = searching->understanding;
  Source *source = it->vocabulary->source;
  buffer_format(out, "search: %zu of %zu words are needed%s\n", searching->least ? searching->least : it->needed,
                it->needed, it->is_code ? ", as it is a whole code" : "");
  for (size_t i = 0; i < it->tokens.count; i++) describe_sense(out, &it->tokens.items[i], &it->senses[i]);
  EACH(condition, it->conditions) describe_condition(out, source, condition);
  if (it->kind) describe_kind(out, searching);
  EACH(rule, it->ruling.rules)
    buffer_format(out, "  the rule for " QUOTED " holds; it pins %zu and hides %zu\n", SHOW((*rule)->when),
                  (*rule)->pin.count, (*rule)->hide.count);
  if (source->analysis(source) != analysis_version())
    buffer_text(out, TEXT("  its terms were made by other versions of ICU, Snowball or libxml2, "
                          "until this client writes to it\n"));
}

// The heaviest leaf that a term query holds by, for one variant or for any.
typedef struct {
  const TermQuery *leaf;
  int weight;
} Proof;

typedef struct {
  Mentions mentions;
  Spread spread;
  const uint64_t *published; // the variants that are; NULL if all are
  int64_t variant;           // below 0 for any
} Facts;

static bool refers(const Facts *facts, const TermQuery *leaf) {
  EACH(reference, facts->spread.common.references)
    if (reference->field == leaf->reference && numbers_have(&leaf->keys, reference->pk)) return true;
  EACH(item, facts->spread.references) {
    uint64_t bits = item->holders.bits;
    if (leaf->publisher && facts->published) bits &= facts->published[item->holders.word];
    bool is_held =
        facts->variant < 0 ? bits != 0 : item->holders.word == facts->variant / 64 && bits >> facts->variant % 64 & 1;
    if (is_held && item->field == leaf->reference && numbers_have(&leaf->keys, item->value.point.number)) return true;
  }
  return false;
}

static Proof prove(const Facts *facts, const TermQuery *query) {
  if (query->kind == QUERY_LENT) return (Proof){query, refers(facts, query) ? query->share : 0};
  Proof proof = {query, 0};
  EACH(child, query->children) {
    Proof other = prove(facts, *child);
    if (child == query->children.items ||
        (query->kind == QUERY_ANY ? other.weight > proof.weight : other.weight < proof.weight))
      proof = other;
  }
  if (!term_query_is_leaf(query)) return proof;
  EACH(mention, facts->mentions) {
    Text term = mention->term->text;
    if (!text_starts_with(term, query->term) || (query->kind == QUERY_TERM && term.size > query->term.size)) continue;
    if (facts->variant < 0 || !mention->variants || mention->variants[facts->variant / 64] >> facts->variant % 64 & 1)
      proof.weight = MAX(proof.weight, mention->weight * query->share);
  }
  return proof;
}

void account_of_entity(const Searching *searching, Buffer *out, const Entity *entity) {
  const Understanding *it = searching->understanding;
  Facts facts = {entity_mentions(&it->vocabulary->analyser, out->arena, entity, OF_ALL),
                 entity_spread(out->arena, entity), published_variants(out->arena, entity), 0};
  size_t most = 0;
  for (; facts.variant < (int64_t)MAX(entity->variants.count, 1); facts.variant++) {
    size_t words = 0;
    EACH(word, it->search.words) words += prove(&facts, *word).weight > 0;
    most = MAX(most, words);
  }
  facts.variant = -1;
  Buffer lines = {.arena = out->arena};
  int64_t points = 0;
  EACH(signal, it->signals) {
    Proof proof = prove(&facts, signal->query);
    if (!proof.weight) continue;
    points += (int64_t)proof.weight * signal->worth;
    buffer_format(&lines, "  %+8d for ", proof.weight * signal->worth);
    describe_term_query(&lines, proof.leaf);
    buffer_byte(&lines, '\n');
  }
  buffer_format(out, "%.*s %d has %zu of the words, and %" PRId64 " points:\n", SHOW(entity->schema->name), entity->pk,
                most, points);
  buffer_text(out, buffer_view(&lines));
}
