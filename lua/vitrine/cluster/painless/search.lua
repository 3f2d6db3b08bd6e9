-- Weighs term queries (csrc/query/term_query.h) against a document's terms (csrc/cluster/document/word_fields.h).
-- A term query's `kind` is 0 for any, 1 for all, 2 for a term, 3 for a start and 4 for what is lent.
return [[
int entryAt(BytesRef terms, int position) {
  return terms.offset + shortNumber(terms.bytes, terms.offset + 4 + 4 * position);
}

int termSize(byte[] b, int entry) {
  return (b[entry] & 255) << 8 | b[entry + 1] & 255;
}

// 0 if the entry's term begins with the text, whose characters are bytes.
int compareStart(byte[] b, int entry, String text) {
  int size = termSize(b, entry);
  for (int i = 0; i < text.length(); i++) {
    if (i == size) return -1;
    int order = (b[entry + 2 + i] & 255) - (int) text.charAt(i);
    if (order != 0) return order;
  }
  return 0;
}

// The weight of the heaviest term that a leaf stands for. Adds the variants that have one to `set`, if there is one.
int weighTerms(BytesRef terms, String text, boolean isStart, BytesRef table, long[] set) {
  if (terms == null) return 0;
  byte[] b = terms.bytes;
  int count = shortNumber(b, terms.offset), low = 0, high = count, heaviest = 0;
  while (low < high) {
    int middle = (low + high) >>> 1;
    if (compareStart(b, entryAt(terms, middle), text) < 0) low = middle + 1; else high = middle;
  }
  for (; low < count; low++) {
    int entry = entryAt(terms, low), size = termSize(b, entry), at = entry + 2 + size;
    if (compareStart(b, entry, text) != 0 || !isStart && size > text.length()) break;
    if ((b[at] & 255) > heaviest) heaviest = b[at] & 255;
    if (set == null) continue;
    if (b[at + 1] == 0 || table == null) {
      join(set, allOrNone(table, true), false);
    } else {
      for (int word = 0; word < set.length; word++) set[word] |= number(b, at + 2 + 8 * word);
    }
  }
  return heaviest;
}

// The variants with a reference that lends the word, less the unpublished ones if the query names a publisher.
long[] borrowers(Map doc, BytesRef table, Map query) {
  long[] set = passing(doc, table, null, query.containsKey('keys') ? 'keys' : 'targets', query, 0L);
  int section = sectionOf(table, query['publisher']);
  if (section == 0) return set;
  return join(set, invert(table, holdersOf(doc, table, section, ['least': 0L, 'most': 0L])), true);
}

int weigh(Map doc, BytesRef table, BytesRef terms, Map query) {
  int kind = query['kind'], share = query['share'];
  if (kind == 4) return hasAny(borrowers(doc, table, query)) ? share : 0;
  if (kind >= 2) return weighTerms(terms, query['term'], kind == 3, null, null) * share;
  List children = query['children'];
  int weight = 0;
  for (int i = 0; i < children.size(); i++) {
    int other = weigh(doc, table, terms, children.get(i));
    if (i == 0 || (kind == 0 ? other > weight : other < weight)) weight = other;
  }
  return weight;
}

// The variants for which a term query holds.
long[] holding(Map doc, BytesRef table, BytesRef terms, Map query) {
  int kind = query['kind'];
  if (kind == 4) return borrowers(doc, table, query);
  long[] set = allOrNone(table, kind == 1);
  if (kind >= 2) {
    weighTerms(terms, query['term'], kind == 3, table, set);
  } else {
    for (Map child : query['children']) join(set, holding(doc, table, terms, child), kind == 1);
  }
  return set;
}

// The variants that have at least no words, at least one, and so on, as far as there are any.
List countWords(Map doc, BytesRef table, BytesRef terms, List words) {
  List atLeast = [allOrNone(table, true)];
  for (Map word : words) {
    long[] set = holding(doc, table, terms, word);
    if (!hasAny(set)) continue;
    atLeast.add(noVariants(table));
    for (int count = atLeast.size() - 1; count > 0; count--) {
      long[] more = atLeast.get(count), fewer = atLeast.get(count - 1);
      for (int i = 0; i < set.length; i++) more[i] |= fewer[i] & set[i];
    }
    if (!hasAny(atLeast.get(atLeast.size() - 1))) atLeast.remove(atLeast.size() - 1);
  }
  return atLeast;
}

long[] withMostWords(Map doc, BytesRef table, Map step) {
  List atLeast = countWords(doc, table, bytesOf(doc, 'weights'), step['words']);
  return atLeast.size() > (int) step['least'] ? atLeast.get(atLeast.size() - 1) : noVariants(table);
}

long pointsOf(Map doc, BytesRef table, BytesRef terms, List signals) {
  long points = 0;
  for (Map signal : signals) points += (long) signal['worth'] * weigh(doc, table, terms, signal['query']);
  return points;
}
]]
