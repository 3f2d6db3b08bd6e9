#include "cluster/exchange.h"

#include "cluster/dsl.h"

static void *find_or_want(Exchange *exchange, Map *known, Texts *wanted, Text key) {
  const MapEntry *entry = map_find(known, key);
  if (entry) return entry->pointer;
  Text kept = map_entry(exchange->arena, known, key)->key;
  *PUSH(exchange->arena, *wanted) = kept;
  return NULL;
}

const Json *exchange_search(Exchange *exchange, Text search) {
  return find_or_want(exchange, &exchange->replies, &exchange->wanted_searches, search);
}

const Json *exchange_search_later(Exchange *exchange, Text search) {
  size_t wanted = exchange->wanted_searches.count;
  const Json *reply = exchange_search(exchange, search);
  exchange->patient += exchange->wanted_searches.count - wanted;
  return reply;
}

Text exchange_blob(Exchange *exchange, Text id) {
  const Text *blob = find_or_want(exchange, &exchange->blobs, &exchange->wanted_blobs, id);
  if (!blob) fail(PENDING, "a blob is wanted");
  return *blob;
}

bool exchange_is_waiting(const Exchange *exchange) {
  return exchange->wanted_searches.count || exchange->wanted_blobs.count;
}

void exchange_wait_for_all(const Exchange *exchange) {
  if (exchange_is_waiting(exchange)) fail(PENDING, "replies are wanted");
}

void exchange_wait(const Exchange *exchange) {
  if (exchange->wanted_searches.count > exchange->patient || exchange->wanted_blobs.count)
    exchange_wait_for_all(exchange);
}

// An error lists its kind and reason, and then those of its causes.
static void add_causes(Buffer *out, const Json *error) {
  for (; error; error = json_get(error, "caused_by")) {
    const Json *type = json_get(error, "type"), *reason = json_get(error, "reason");
    if (type) buffer_format(out, ": %.*s", SHOW(type->text));
    if (reason) buffer_format(out, " (%.*s)", (int)MIN(reason->text.size, 300), reason->text.data);
  }
}

void reply_check(Arena *arena, const Json *reply) {
  Buffer problem = {.arena = arena};
  const Json *error = json_get(reply, "error");
  if (error) {
    const Json *shards = json_get(error, "failed_shards");
    buffer_format(&problem, "a search failed");
    add_causes(&problem, shards && shards->first ? json_get(shards->first, "reason") : error);
  } else {
    const Json *shards = reply_member(reply, "_shards"), *failures = json_get(shards, "failures");
    int64_t total = member_integer(shards, "total"), successful = member_integer(shards, "successful");
    if (successful < total || !total || member_integer(shards, "failed"))
      buffer_format(&problem, "only %lld of %lld shards answered", (long long)successful, (long long)total);
    else if (reply_member(reply, "timed_out")->kind != JSON_FALSE)
      buffer_format(&problem, "a search timed out");
    if (problem.size && failures) add_causes(&problem, json_get(failures->first, "reason"));
  }
  if (problem.size) fail(UNAVAILABLE, "%.*s", (int)problem.size, problem.data);
}

void exchange_supply_replies(Exchange *exchange, Text body) {
  Arena *arena = exchange->arena;
  const Json *root = json_parse(arena, text_copy(arena, body), UNAVAILABLE), *replies = reply_member(root, "responses");
  if (replies->count < exchange->wanted_searches.count) fail(UNAVAILABLE, "the reply lacks some of the searches");
  EACH_CHILD(reply, replies) reply_check(arena, reply);
  Json *reply = replies->first;
  EACH(search, exchange->wanted_searches) {
    map_entry(arena, &exchange->replies, *search)->pointer = reply;
    reply = reply->next;
  }
  exchange->body = root;
  exchange->own_reply = reply;
  exchange->wanted_searches.count = exchange->patient = 0;
}

void exchange_supply_blob(Exchange *exchange, Text text) {
  if (!exchange->wanted_blobs.count) return;
  Text kept = text_copy(exchange->arena, text), id = exchange->wanted_blobs.items[--exchange->wanted_blobs.count];
  map_entry(exchange->arena, &exchange->blobs, id)->pointer = arena_copy(exchange->arena, &kept, sizeof kept);
}
