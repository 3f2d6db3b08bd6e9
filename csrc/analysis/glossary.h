// The names of all entities of one type, for the types that borrow them. Those are brands, categories and the like: few
// enough to analyse in memory, and to keep until one of them changes.
#pragma once

#include "analysis/terms.h"
#include "analysis/typos.h"
#include "base/numbers.h"
#include "model/record.h"

typedef struct Glossary Glossary;

// Add the entities by key, and then finish it. `scratch` must last until then.
Glossary *glossary_new(Arena *arena, Arena *scratch, const Schema *schema);
void glossary_add(Glossary *glossary, int32_t pk, Record record);
const Glossary *glossary_finish(Glossary *glossary);

// Adds the keys of the entities that have the term, or one that it begins.
void glossary_find(const Glossary *glossary, Arena *arena, Text term, bool as_start, Numbers *keys);

// Adds the words of a locale that the typo may stand for.
void glossary_near(const Glossary *glossary, Arena *arena, Text locale, const Typo *typo, Texts *words);

// The first terms that begin with `start`.
Texts glossary_terms(const Glossary *glossary, Arena *arena, Text start, size_t most);
