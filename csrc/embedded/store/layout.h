// What a catalog file holds under which key (docs/architecture.md), and the values that are not indexes.
#pragma once

#include "base/buffer.h"
#include "change/base.h"
#include "embedded/store/table.h"
#include "facets/facet_list.h"

enum { FORMAT_VERSION = 3 };

// A key begins with the id of an entity type and one of these. The catalog's own keys have the id 0.
typedef enum {
  KEY_HEAD,
  KEY_SCHEMA,  // type id
  KEY_STATE,   // and after one more byte, its fences. The catalog's own is a mirror's note of what it holds
  KEY_ROWS,    // pk / CHUNK_ROWS; see row_directory.h
  KEY_NODE,    // pk
  KEY_FACET,   // reference, pk
  KEY_COLUMN,  // column, chunk
  KEY_POSTING, // reference, pk, segment
  KEY_UNIQUE,  // attribute, hash, pk
  KEY_RECORD,  // pk; last, as LMDB fills its pages best when keys are added at the end
  KEY_TERM,    // see words/posting_list.h
} KeyKind;

#define KEY_VERSIONS KEY_NODE // of the catalog's own, which has no nodes

// Added to the id in the keys of terms. So they follow all others, and an import fills its pages with them.
#define TERMS_OF_TYPE 0x80000000U

static inline void key_start(Key *key, uint32_t type, KeyKind kind) {
  key->size = 0;
  key_add_number(key, kind == KEY_TERM ? TERMS_OF_TYPE + type : type, 4);
  key_add_number(key, kind, 1);
}

static inline void key_of_number(Key *key, uint32_t type, KeyKind kind, uint32_t number) {
  key_start(key, type, kind);
  key_add_number(key, number, 4);
}

// A stamp is the number of the commit that last changed something, so a reader knows what it may keep.
typedef struct {
  uint64_t commit, schema_stamp;
  uint32_t last_type, collation;
  uint64_t token; // see Source
} Head;

// The head begins with this and the format version, in every format.
#define FILE_SIGNATURE TEXT("vitrine")

void format_refuse_newer(const char *path, uint64_t format);

// Today's for a file that was never written. Refuses a newer format, and another program's database.
uint64_t format_read(Table *table);

// All zeros in a file that was never written. Also refuses an older format.
Head head_read(Table *table);
void head_write(Table *table, Arena *scratch, const Head *head);

// `data` is NULL unless the file is a mirror. The text is the follower's.
Text upstream_read(Table *table);
void upstream_write(Table *table, Text note);

// See change/versions.h. Empty where the file has none yet.
Text versions_read(Table *table);
void versions_write(Table *table, Text versions);

// Each entity has a row: a small number that indexes are kept by, however sparse the keys are.
typedef struct {
  uint32_t count, rows; // no row from `rows` on is in use
  int32_t last_key;
  int32_t last_row_key; // the highest key that was given a row
  bool keys_shuffled;   // the order of the rows is not that of the keys
  uint64_t tree_stamp, facet_stamp, entity_stamp;
  uint32_t home; // the id of the reference that the rows are laid out by, plus one; or 0. See write/placement.h
} TypeState;

TypeState state_read(Table *table, uint32_t type);
void state_write(Table *table, Arena *scratch, uint32_t type, const TypeState *state);

// Where rows are laid out by a tree: a chunk, and the node at which its part of the tree begins.
typedef struct {
  uint32_t chunk;
  int32_t node;
} Fence;

typedef VECTOR(Fence) Fences;

Fences fences_read(Table *table, Arena *arena, uint32_t type);
void fences_write(Table *table, Arena *scratch, uint32_t type, const Fences *fences);

Record stored_record_of(Text value);
Record stored_record_read(Table *table, uint32_t type, int32_t pk); // with no bytes if there is none
void stored_record_write(Table *table, Arena *scratch, uint32_t type, int32_t pk, Record record);

// Sorted by key, and copied into the arena.
NodeList nodes_read(Table *table, Arena *arena, uint32_t type);
void node_write(Table *table, Arena *scratch, uint32_t type, const NodeFacts *node);

Facets facets_read(Table *table, Arena *arena, uint32_t type, uint16_t reference);
void facet_use_read(Table *table, uint32_t type, FacetUse *use);
void facet_use_write(Table *table, Arena *scratch, uint32_t type, const FacetUse *use);
