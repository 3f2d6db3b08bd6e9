// What `explain` says of a search: how its text was understood, and why an entity ranks as it does.
#pragma once

#include "search/searching.h"

void account_of_text(const Searching *searching, Buffer *out);

// Works the score out anew, from the entity, which needs all its parts.
void account_of_entity(const Searching *searching, Buffer *out, const Entity *entity);
