-- Labels are brands, categories, options and the like: entities that a sheet knows only by name. A new one gets its
-- key at once, and its name and code when the whole file has been seen, so that neither depends on the order of rows.
local failure = require "vitrine.failure"
local names = require "vitrine.csv.names"
local positions = require "vitrine.import.positions"
local sorted_keys = require "vitrine.sorted_keys"

local labels = {}

--- Each after those that it refers to.
labels.TYPES = { "category", "brand", "product_type", "tag", "parameter_group", "parameter" }

--- As in csrc/change/patch.h. No entity has the unknown key, which is for an option that is only being looked for.
local UNKNOWN_KEY, TAKES_AWAY, ANY_GROUP = 0, -1, -1

---@class vitrine.import.Label
---@field type string
---@field pk integer
---@field owner vitrine.import.Label? a category's parent, or a parameter's group
---@field name string? in the first language
---@field entity table? nil while it is new
---@field mentions vitrine.Mention[]
---@field line integer? where it was first met
---@field code string? of a new one
---@field translation string? its name in the file's language, if that is to be written

---@class vitrine.import.Labels
---@field package store vitrine.import.Store
---@field package language vitrine.import.Language
---@field package types table<string, table>
---@field package used vitrine.import.Uses
local Labels = {}
Labels.__index = Labels

local function identity(name, owner)
  return (owner and owner.pk or 0) .. " " .. names.identity(name)
end

local function name_in(entity, locale)
  local name = entity.attributes.name or ((entity.localized[locale] or {}).attributes or {}).name
  return type(name) == "string" and name or nil
end

local function new_label(known, entity_type, pk, owner)
  local label = { type = entity_type, pk = pk, owner = owner, mentions = {} }
  known[#known + 1], known.by_key[pk] = label, label
  return label
end

local function known_of(self, entity_type)
  if self.types[entity_type] then
    return self.types[entity_type]
  end
  local schema = failure.check(self.store.writer:schema(entity_type))
  local known = { by_key = {}, by_identity = {}, is_taken = {}, attributes = schema and schema.attributes }
  if not schema then
    return known
  end
  local groups = entity_type == "parameter" and known_of(self, "parameter_group").by_key or {}
  for entity in self.store:each(entity_type, self.store:all_keys(entity_type)) do
    local group
    for _, reference in ipairs(entity.references) do
      group = reference.name == "parameter_group" and groups[reference.pk] or group
    end
    local label = new_label(known, entity_type, entity.pk, group)
    label.entity, label.name = entity, name_in(entity, self.language.first)
    known.is_taken[entity.attributes.code or ""] = true
  end
  for _, locale in ipairs { self.language.own or "", self.language.is_second and self.language.first or nil } do
    for _, label in ipairs(known) do
      label.owner = label.owner or known.by_key[label.entity.parent or 0]
      local name = name_in(label.entity, locale)
      if name then
        known.by_identity[identity(name, label.owner)] = known.by_identity[identity(name, label.owner)] or label
      end
    end
  end
  self.types[entity_type] = known
  return known
end

---@param entity_type string
---@param pk integer
---@return vitrine.import.Label?
function Labels:get(entity_type, pk)
  return known_of(self, entity_type).by_key[pk]
end

--- The label of that name. With a `line` it is made if there is none.
---@param mention vitrine.Mention
---@param line integer?
---@return vitrine.import.Label?
function Labels:find(mention, line)
  local owner = mention.owner and (mention.owner.label or self:find(mention.owner, line))
  if mention.owner and not owner then
    return nil
  end
  local known, key = known_of(self, mention[1]), identity(mention.text, owner)
  if line and not known.by_identity[key] then
    local pk = failure.check(self.store.writer:import_entity({ type = mention[1] }, line)) -- it is filled in later
    local label = new_label(known, mention[1], pk, owner)
    known.by_identity[key], label.line = label, line
  end
  mention.label = line and known.by_identity[key] or nil
  if mention.label then
    table.insert(mention.label.mentions, mention)
    self.used[mention[1]] = self.used[mention[1]] or {}
    self.used[mention[1]][mention.label.pk] = true
  end
  return known.by_identity[key]
end

--- A blank cell takes away the parameters of one group, or else all references of its name.
local function resolve(self, mention, line)
  local label = mention.label or mention.text and self:find(mention, line)
  local group = mention[1] == "parameter" and mention.owner
    and (label and label.owner or mention.owner.label or self:find(mention.owner) or { pk = UNKNOWN_KEY })
  mention[2] = not mention.text and TAKES_AWAY or label and label.pk or UNKNOWN_KEY
  mention[3] = group and group.pk or mention.text and 0 or ANY_GROUP
  mention.is_resolved = mention.label ~= nil or not mention.text and mention[3] ~= UNKNOWN_KEY
end

--- Gives mentions their keys.
---@param mentions vitrine.Mention[]
---@param line integer? without it, no label is made
function Labels:resolve(mentions, line)
  for i = 1, #mentions do
    local mention = mentions[i]
    mention.count = mention.count + 1
    if not mention.is_resolved then
      resolve(self, mention, line)
    end
  end
end

local function weight_of(mention)
  local weight = mention.count
  for _, child in pairs(mention.children) do
    weight = weight + weight_of(child)
  end
  return weight
end

--- The commonest, or else the first by code point.
local function spelling_of(label)
  local weights, best = {}, nil
  for _, mention in ipairs(label.mentions) do
    weights[mention.text] = (weights[mention.text] or 0) + weight_of(mention)
  end
  for _, text in ipairs(sorted_keys(weights)) do
    best = (not best or weights[text] > weights[best]) and text or best
  end
  return best
end

--- Its name after those of so many of its owners.
local function path_of(label, owners, separator)
  local above = owners > 0 and label.owner and path_of(label.owner, owners - 1, separator)
  return (above and above .. separator or "") .. (label.name or "")
end

--- Categories of one name take in their parents' names until they differ. Codes that still clash are numbered.
local function give_codes(known, new, entity_type)
  local stems, unsettled, owners = {}, new, entity_type == "parameter" and 1 or 0
  while unsettled[1] do
    local counts, clashing = {}, {}
    for _, label in ipairs(unsettled) do
      stems[label] = names.slug(path_of(label, owners, " "))
      counts[stems[label]] = (counts[stems[label]] or 0) + 1
    end
    for _, label in ipairs(entity_type == "category" and unsettled or {}) do
      local may_grow = path_of(label, owners + 1, " ") ~= path_of(label, owners, " ")
      clashing[#clashing + 1] = may_grow and (counts[stems[label]] > 1 or known.is_taken[stems[label]]) and label or nil
    end
    unsettled, owners = clashing, owners + 1
  end
  local by_path, numbers = {}, {}
  for _, label in ipairs(new) do
    by_path[("%d %s"):format(label.owner and 1 or 0, path_of(label, math.huge, "\1"))] = label
  end
  for _, path in ipairs(sorted_keys(by_path)) do
    local label = by_path[path]
    local stem = stems[label] ~= "" and stems[label] or "other"
    label.code = stem
    while known.is_taken[label.code] do
      numbers[stem] = (numbers[stem] or 1) + 1
      label.code = stem .. "-" .. numbers[stem]
    end
    known.is_taken[label.code] = true
  end
end

local function set_name(entity, locale, name)
  entity.localized[locale] = entity.localized[locale] or { attributes = {} }
  entity.localized[locale].attributes.name = name
end

--- A new label has its name in the first language too, until a file in that language says otherwise.
local function new_entity(self, label, is_localized)
  local owner = label.owner and label.owner.pk
  local entity = {
    type = label.type, pk = label.pk, localized = {}, parent = label.type == "category" and owner or nil,
    attributes = { code = label.code, name = not is_localized and label.name or nil },
    references = label.type == "parameter" and { { name = "parameter_group", pk = owner } } or nil,
  }
  for _, locale in ipairs(is_localized and { self.language.first, self.language.own } or {}) do
    set_name(entity, locale, label.name)
  end
  return entity
end

local function write(self, known, label)
  local entity, place = label.entity or new_entity(self, label, (known.attributes.name or {}).localized),
    known.attributes.position or {}
  local position = label.type == "parameter" and label.mentions[1] and not entity.attributes.position
    and (place.places or 0) >= positions.PLACES and positions.of(label.name or "")
  local is_renamed = label.translation and label.translation ~= name_in(entity, self.language.own)
  if is_renamed then
    set_name(entity, self.language.own, label.translation)
  end
  if position or is_renamed or not label.entity then
    entity.attributes.position = position or entity.attributes.position
    self.store:write(entity, label.line or 1)
  end
end

--- Writes the labels that are new or have changed.
function Labels:finish()
  for _, entity_type in ipairs(labels.TYPES) do
    local known, new = self.types[entity_type] or {}, {}
    for _, label in ipairs(known) do
      new[#new + 1], label.name = not label.entity and label or nil, label.name or spelling_of(label)
    end
    give_codes(known, new, entity_type)
    for _, label in ipairs(known) do
      write(self, known, label)
    end
  end
end

---@param store vitrine.import.Store
---@param language vitrine.import.Language
---@param used vitrine.import.Uses is added to
---@return vitrine.import.Labels
function labels.new(store, language, used)
  return setmetatable({ store = store, language = language, types = {}, used = used }, Labels)
end

return labels
