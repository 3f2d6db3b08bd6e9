// How C gets data from a cluster without waiting. It asks; what is not known yet is noted, and the call fails with
// PENDING. The host fetches what was noted, supplies it, and makes the same call again, which then gets further.
#pragma once

#include "base/json.h"
#include "base/map.h"

// Start with `{.arena = arena}`.
typedef struct {
  Arena *arena;
  Map replies, blobs;                  // by the text of the search, and by id
  Texts wanted_searches, wanted_blobs; // not yet supplied
  size_t patient;                      // of the wanted searches, how many can wait
  Map shared;                          // by a question that shares a search with others: the Text of that search
  const Json *body, *own_reply;        // the last multi-search reply that was taken, and its part for the host
} Exchange;

// The reply to a search of the entities, or NULL. Ask all that can be asked before waiting: it goes out together.
const Json *exchange_search(Exchange *exchange, Text search);

// The same for a guess that is to be checked: only `exchange_wait_for_all` waits for it alone.
const Json *exchange_search_later(Exchange *exchange, Text search);

// A stored text that never changes. Waits for it.
Text exchange_blob(Exchange *exchange, Text id);

// For anything, a guess included.
bool exchange_is_waiting(const Exchange *exchange);

// Fails with PENDING if something is wanted.
void exchange_wait(const Exchange *exchange);
void exchange_wait_for_all(const Exchange *exchange);

// The body of a multi-search reply, for all the wanted searches and then any of the host's own. Takes nothing unless
// each has succeeded on every shard.
void exchange_supply_replies(Exchange *exchange, Text body);
void exchange_supply_blob(Exchange *exchange, Text text); // the last wanted

// Fails with UNAVAILABLE unless the reply to a search is whole.
void reply_check(Arena *arena, const Json *reply);
