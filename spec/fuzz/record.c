// Stored bytes: a product's record, or with a first byte of 1, a bitmap in the portable format.
#include "harness.h"

#include "base/portable_bitmap.h"
#include "model/entity_write.h"

void try_input(Arena *arena, Text input) {
  if (!input.size) return;
  Text bytes = text_after(input, 1);
  if (input.data[0] == 1) {
    roaring_bitmap_t *read = bitmap_in(arena), *again = bitmap_in(arena);
    portable_read(bytes, read);
    portable_read(portable_write(arena, read), again);
    insist(roaring_bitmap_equals(read, again), "the bitmap reads back otherwise");
    return;
  }
  const Schema *schema = schemas_find(&snapshot_take(arena, example_shop())->schemas, TEXT("product"));
  JsonOutput json = json_output(arena);
  entity_write(arena, &json.out, NO_KEY, record_decode(arena, schema, 1, (Record){1, bytes}, ALL_PARTS), &WHOLE_ENTITY);
}
