#include "embedded/words/packed_postings.h"

enum { HASH_BYTES = 8 };

typedef struct {
  size_t count;
  const char *hashes;
  const Stored32 *ends;
  Text posting_lists;
} Pack;

Text packed_term(Arena *arena, Text term) {
  uint64_t hash = text_hash(term);
  return term_new(arena, (TermKind)PACKED_KIND, (Text){0}, (Text){(const char *)&hash, HASH_BYTES});
}

static Pack parse(Text value) {
  Pack pack = {.count = take_numbers(&value, 1)->value};
  pack.hashes = take_bytes(&value, pack.count * HASH_BYTES).data;
  pack.ends = take_numbers(&value, pack.count);
  pack.posting_lists = value;
  return pack;
}

static Text hash_at(const Pack *pack, size_t position) {
  return (Text){pack->hashes + position * HASH_BYTES, HASH_BYTES};
}

static Text posting_list_at(const Pack *pack, size_t position) {
  size_t first = position ? pack->ends[position - 1].value : 0;
  Text rest = pack->posting_lists;
  take_bytes(&rest, first);
  return take_bytes(&rest, pack->ends[position].value - first);
}

static int hash_order(const void *a, const void *b) {
  return memcmp(a, b, HASH_BYTES);
}

Text packed_find(Text value, Text hash) {
  Pack pack = parse(value);
  const char *found = bsearch(hash.data, pack.hashes, pack.count, HASH_BYTES, hash_order);
  return found ? posting_list_at(&pack, (size_t)(found - pack.hashes) / HASH_BYTES) : (Text){0};
}

ListedTerms packed_decode(Arena *arena, uint32_t segment, Text value) {
  Pack pack = parse(value);
  ListedTerms terms = {RAW_ARRAY(arena, ListedTerm, pack.count), pack.count, pack.count};
  for (size_t i = 0; i < pack.count; i++) {
    PostingList posting_list = posting_list_parse(segment, posting_list_at(&pack, i));
    terms.items[i] = (ListedTerm){hash_at(&pack, i), posting_list_decode(arena, &posting_list)};
  }
  return terms;
}

Text packed_encode(Arena *arena, const ListedTerms *terms) {
  Buffer out = {.arena = arena}, posting_lists = {.arena = arena};
  add_number(&out, terms->count);
  EACH(term, *terms) buffer_text(&out, term->text);
  EACH(term, *terms) {
    posting_list_encode(&posting_lists, &term->found);
    add_number(&out, posting_lists.size);
  }
  buffer_text(&out, buffer_view(&posting_lists));
  return buffer_view(&out);
}
