-- Finds the stored categories and options that those of a file in a second language translate. Nothing in the file
-- says that Rot is Red, but the same variants have both. So each product and variant votes for the pairs of a mention
-- and a label that it has, and the pairs that go together most closely are taken first.
local languages = require "vitrine.import.languages"

local translations = {}

local NONE = {}

---@class vitrine.import.Translations
---@field package labels vitrine.import.Labels
---@field package votes table<vitrine.Mention, table<vitrine.import.Label, integer>>
---@field package holders table<table, integer> how many have each mention, and each label
local Translations = {}
Translations.__index = Translations

local function vote(self, mentions, references, skipped_groups)
  local holders, labels = self.holders, {}
  for _, reference in ipairs(references or NONE) do
    local label = (reference.name == "category" or reference.name == "parameter")
      and not skipped_groups[reference.group or 0] and self.labels:get(reference.name, reference.pk)
    if label then
      labels[#labels + 1], holders[label] = label, (holders[label] or 0) + 1
    end
  end
  for _, mention in ipairs(mentions or NONE) do
    if mention.text and languages.TRANSLATED[mention[1]] then
      local votes = self.votes[mention] or {}
      self.votes[mention], holders[mention] = votes, (holders[mention] or 0) + 1
      for _, label in ipairs(labels) do
        votes[label] = label.type == mention[1] and (votes[label] or 0) + 1 or nil
      end
    end
  end
end

local function key_of(identifiers, place, count)
  local sku, barcode = identifiers.sku, identifiers.barcode
  return sku ~= "" and sku or barcode ~= "" and barcode or place .. "/" .. count
end

--- The groups in which every variant has its own parameter. The product has those only through them.
local function option_groups(variants)
  local counts, groups = {}, {}
  for i, variant in ipairs(variants) do
    for _, reference in ipairs(variant.references or NONE) do
      local group = reference.name == "parameter" and reference.group
      if group and (counts[group] or 0) == i - 1 then
        counts[group], groups[group] = i, i == #variants or nil
      end
    end
  end
  return groups
end

--- Options cannot pair variants here, so those without a SKU or barcode go by their places.
---@param product table
---@param patch vitrine.Patch whose references are still mentions
function Translations:learn(product, patch)
  local stored, listed, by_key = product.variants or NONE, patch.variants or NONE, {}
  local own = patch.references or {}
  for i = #stored, 1, -1 do
    local key = key_of(stored[i].attributes or NONE, i, #stored)
    by_key[key] = by_key[key] or {}
    table.insert(by_key[key], stored[i])
  end
  for i, variant in ipairs(listed) do
    local found = table.remove(by_key[key_of(variant, i, #listed)] or {})
    if found then
      vote(self, variant.references, found.references, NONE)
    end
    for _, mention in ipairs(not stored[1] and not listed[2] and variant.references or NONE) do
      own[#own + 1] = mention
    end
  end
  vote(self, own, patch.has_name and product.references, option_groups(stored))
end

--- A value is in its group's translation, and a category under its parent's.
local function fits(mention, label)
  if not mention or not label then
    return not mention and not label
  end
  return (mention.label == label or not mention.label and not label.translation) and fits(mention.owner, label.owner)
end

local function translate(mention, label)
  while mention do
    mention.label, label.translation = mention.label or label, label.translation or mention.text
    mention, label = mention.owner, label.owner
  end
end

--- Among equals a name that is known decides, and then the order of the columns, which the keys have kept.
local function comes_before(a, b)
  if a.closeness ~= b.closeness then
    return a.closeness > b.closeness
  elseif a.is_known ~= b.is_known then
    return a.is_known
  end
  return a.mention.serial < b.mention.serial or a.mention == b.mention and a.label.pk < b.label.pk
end

--- Gives the mentions their labels, and the labels their translations. Navy and Blue may both be Blau.
function Translations:settle()
  local candidates, holders = {}, self.holders
  for mention, votes in pairs(self.votes) do
    local namesake = self.labels:find(mention)
    for label, count in pairs(votes) do
      candidates[#candidates + 1] = 2 * count >= holders[label] and {
        mention = mention, label = label, covers = count == holders[label],
        is_known = label == namesake or label.name == mention.text,
        closeness = count / (holders[mention] + holders[label] - count),
      } or nil
    end
  end
  table.sort(candidates, comes_before)
  for _, pair in ipairs(candidates) do
    if fits(pair.mention, pair.label) then
      translate(pair.mention, pair.label)
    end
  end
  for _, pair in ipairs(candidates) do
    local mention, label = pair.mention, pair.label
    local taken = mention.label
    if pair.covers and taken and taken.owner == label.owner and holders[mention] > holders[taken] then
      label.translation = label.translation or mention.text
    end
  end
end

---@param labels vitrine.import.Labels
---@return vitrine.import.Translations
function translations.new(labels)
  local holders = setmetatable({}, { __index = function() return 0 end })
  return setmetatable({ labels = labels, votes = {}, holders = holders }, Translations)
end

return translations
