-- Texts that behave as real ones do: word frequencies follow Zipf's law over a vocabulary that grows with the catalog,
-- and each category has words of its own.
local random = require "spec.bench.generate.random"

local concat = table.concat

local function list_of(text)
  local words = {}
  for word in text:gmatch "%S+" do words[#words + 1] = word end
  return words
end

local SMALL = list_of "the and for with a of to in on or"
local COMMON = list_of [[black white set pack new women men large small kids blue premium home red portable steel mini
  light soft case wireless cotton outdoor adjustable stainless waterproof leather green natural heavy classic kitchen
  cover holder bag storage travel organic wooden cable shirt table water power glass metal lamp bottle shoes chair]]
local ONSETS = list_of "b c d f g h l m n p r s t v w c s p t st br ch cl pl pr sh tr sp gr fl k j"
local VOWELS, CODAS = list_of "a e i o u a e i o ea oo ai", list_of "n r l t m nd ck st p x"
local UNITS = list_of "cm mm ml oz GB W V inch"

local function invent(syllables)
  local parts = {}
  for i = 1, syllables do
    parts[i] = random.pick(ONSETS) .. random.pick(VOWELS)
      .. ((i == syllables or random.chance(0.3)) and random.pick(CODAS) or "")
  end
  return concat(parts)
end

local Texts = {}
Texts.__index = Texts

function Texts.new(products)
  local words = { unpack(COMMON) }
  for rank = #words + 1, 250 * products ^ 0.5 + 8000 do
    words[rank] = invent(rank < 300 and random.between(2) or random.between(2, 3))
  end
  return setmetatable({ words = words, labels = {} }, Texts)
end

function Texts.title(text)
  return (text:gsub("%f[%w]%l", string.upper))
end

--- A word for a brand or an option, which no other has.
function Texts:label()
  local word
  repeat word = invent(2) until not self.labels[word]
  self.labels[word] = true
  return word
end

--- What a category is about: the `noun` for its products, which is none of those `taken`, and its `words`.
function Texts:topic(taken)
  local topic = { words = {} }
  repeat topic.noun = self.words[random.between(30, 3000)] until not taken[topic.noun]
  taken[topic.noun] = true
  for i = 1, 60 do topic.words[i] = self.words[random.between(50, 8000)] end
  return topic
end

function Texts:word(topic)
  local word = random.favourite(random.chance(0.35) and topic.words or self.words)
  return random.chance(0.12) and word .. "s" or word
end

--- The words of a product's name, of which the second to last is the noun.
function Texts:name(topic, brand)
  local words = { brand:lower() }
  for _ = 1, random.between(2, 9) do words[#words + 1] = self:word(topic) end
  words[#words + 1] = topic.noun
  words[#words + 1] = random.chance(0.5) and random.skewed(500) .. random.pick(UNITS) or "for " .. self:word(topic)
  return words
end

function Texts:description(topic)
  local sentences = {}
  for i = 1, random.skewed(16) do
    local words = {}
    for j = 1, random.between(6, 18) do
      words[j] = random.chance(0.25) and random.favourite(SMALL) or self:word(topic)
    end
    words[1] = Texts.title(words[1])
    sentences[i] = concat(words, " ") .. "."
  end
  return "<p>" .. concat(sentences, random.chance(0.5) and "</p><p>" or " ") .. "</p>"
end

--- What a visitor types to find a product: its noun, mostly after more of its name, and now and then a word it lacks.
function Texts:search(name)
  local words = random.several(random.skewed(4) - 1, { unpack(name, 1, #name - 2) })
  if random.chance(0.2) then words[#words + 1] = self.words[random.skewed(5000)] end
  words[#words + 1] = name[#name - 1]
  return concat(words, " ")
end

return Texts
