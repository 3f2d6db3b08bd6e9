// All that a cluster says during one query. Between NUL bytes: the query, the head's state, and then each blob or
// reply in the order in which it is wanted.
#include "harness.h"

#include "answer/answer.h"
#include "cluster/read/cluster_source.h"
#include "query/bind/bind.h"
#include "query/parser.h"

typedef struct {
  View view;
  Text query;
} Asking;

static void ask(void *context) {
  Asking *asking = context;
  Arena *arena = asking->view.arena;
  const Plan *plan = query_bind(query_parse(arena, asking->query), view_schemas(&asking->view),
                                (QueryEnvironment){0, 1}, FOR_SHOPPERS);
  JsonOutput json = json_output(arena);
  answer_write(cluster_source_ready(arena, &asking->view, plan, answer_write), &json.out);
}

void try_input(Arena *arena, Text input) {
  Asking asking = {{arena, cache_new(arena), {.arena = arena}, .commit = 1, .scripts = TEXT("")}, take_part(&input)};
  asking.view.token = 1;
  asking.view.state = state_decode(arena, take_part(&input));
  Exchange *exchange = &asking.view.exchange;
  for (Error error; !attempt(&error, ask, &asking) && error.code == PENDING && input.size;)
    (exchange->wanted_blobs.count ? exchange_supply_blob : exchange_supply_replies)(exchange, take_part(&input));
}
