#include "embedded/write/upgrade.h"

void upgrade_from_format_1(Table *former, Table *table, Arena *scratch) {
  Arena *brief = arena_child(scratch);
  table_clear(table);
  Key all = {0};
  EACH_KEY(walk, former, &all) {
    uint32_t type = (uint32_t)key_number(walk.suffix, 0, 4);
    KeyKind kind = (KeyKind)key_number(walk.suffix, 4, 1);
    Key key = key_of_text(walk.suffix);
    if (kind == KEY_RECORD)
      stored_record_write(table, brief, type, (int32_t)key_number(walk.suffix, 5, 4),
                          stored_record_of(former, walk_value(&walk)));
    else if (kind == KEY_UNIQUE)
      table_put(table, &key, TEXT(""));
    else if (kind == KEY_SCHEMA || kind == KEY_NODE || kind == KEY_FACET || (kind == KEY_STATE && !type))
      table_put(table, &key, walk_value(&walk));
    arena_reset(brief);
  }
}
