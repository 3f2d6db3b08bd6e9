#include "facets/facet_list.h"

#include "base/buffer.h"

int facet_order(const void *left, const void *right) {
  const Facet *a = left, *b = right;
  return a->group != b->group ? COMPARE(a->group, b->group) : COMPARE(a->pk, b->pk);
}

FacetList *facet_list_new(Arena *arena, Facets facets) {
  SORT(facets, facet_order);
  int32_t highest = 0;
  EACH(facet, facets) {
    if (facet->pk < 1) fail_damaged();
    highest = MAX(highest, facet->pk);
  }
  FacetList *list = NEW(arena, FacetList);
  *list = (FacetList){facets, key_index_new(arena, facets.count, highest)};
  EACH(facet, facets) key_index_set(&list->index, facet->pk, (uint32_t)(facet - facets.items));
  return list;
}
