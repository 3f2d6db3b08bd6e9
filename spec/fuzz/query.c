// A query's text: parsed, printed and parsed again, and answered from the example shop.
#include "harness.h"

#include "answer/answer.h"
#include "answer/explain.h"
#include "embedded/source/file_source.h"
#include "query/bind/bind.h"
#include "query/parser.h"
#include "query/printer.h"

typedef struct {
  Arena *arena;
  Text printed;
} Reprint;

static void print_again(void *context) {
  const Reprint *first = context;
  insist(text_equal(first->printed, query_print(query_parse(first->arena, first->printed))), "it prints otherwise");
}

void try_input(Arena *arena, Text input) {
  Error error;
  Reprint first = {arena, query_print(query_parse(arena, input))};
  insist(attempt(&error, print_again, &first), error.message);

  Snapshot *snapshot = snapshot_take(arena, example_shop());
  const Plan *plan = query_bind(query_parse(arena, input), &snapshot->schemas, (QueryEnvironment){0, 1}, FOR_SHOPPERS);
  JsonOutput json = json_output(arena);
  answer_write(file_source_new(arena, snapshot, plan), &json.out);
  explain_plan(file_source_new(arena, snapshot, plan));
}
