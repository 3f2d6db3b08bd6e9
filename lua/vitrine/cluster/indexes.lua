-- A catalog's two indexes. `NAME.vitrine`, the *side index*, holds the head, the recipes, and the schemas and trees,
-- each as one document of text, a *blob*.
-- `NAME.vitrine-UUID` holds the entities. Writes go through aliases with the UUID, so that one which comes after a
-- drop neither makes an index nor reaches a new catalog of the same name.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local json = require "vitrine.cluster.json"
local product = require "vitrine.cluster.product"

local indexes = { FORMAT = core.FORMAT }

local ATTRIBUTE_FIELDS, PRICE_FIELDS = 64, 8 -- as in csrc/cluster/document/terms.h

---@param cluster vitrine.Cluster
---@return string path
function indexes.side(cluster)
  return "/" .. cluster.name .. ".vitrine"
end

---@param cluster vitrine.Cluster
---@param uuid string
---@return string path
function indexes.side_alias(cluster, uuid)
  return ("/%s.vitrine-%s-side"):format(cluster.name, uuid)
end

---@param cluster vitrine.Cluster
---@param uuid string
---@return string path
function indexes.entities(cluster, uuid)
  return ("/%s.vitrine-%s"):format(cluster.name, uuid)
end

---@param cluster vitrine.Cluster
---@param uuid string
---@return string path
function indexes.entities_alias(cluster, uuid)
  return indexes.entities(cluster, uuid) .. "-entities"
end

local function entity_mapping()
  local keyword, long = { type = "keyword" }, { type = "long" }
  local only_searched, bytes = { type = "keyword", doc_values = false }, { type = "binary", doc_values = true }
  local fields = {
    type = keyword, type_name = keyword, pk = { type = "integer" }, made = long, ended = long,
    body = bytes, amounts = long,
    locales = keyword, marks = only_searched, targets = long, facets = keyword,
    variants = bytes, variant_facets = keyword, turns = long,
    words = only_searched, spellings = keyword, names = keyword, weights = bytes,
  }
  for i = 0, ATTRIBUTE_FIELDS - 1 do
    fields["a" .. i] = keyword
  end
  for i = 0, PRICE_FIELDS - 1 do
    fields["p" .. i], fields["r" .. i] = bytes, bytes
  end
  return { dynamic = "strict", properties = fields }
end

--- Each format only adds fields, which clients of an older one never notice.
---@param cluster vitrine.Cluster
---@param uuid string
function indexes.add_new_fields(cluster, uuid)
  cluster.client:call("PUT", indexes.entities(cluster, uuid) .. "/_mapping", entity_mapping())
end

--- Gives up what a cluster has refused, if the catalog can do without. One that stores its data remotely allows only
--- segment replication, and one that is spread over zones wants a copy in each.
local function give_way(settings, complaint)
  local zones = tonumber(complaint:match("multiple of total awareness attributes %[(%d+)%]"))
  if zones and settings.auto_expand_replicas == "0-1" and zones > 2 then
    settings.auto_expand_replicas = ("0-%d"):format(zones - 1)
  elseif complaint:find("replication.type", 1, true) and settings["replication.type"] then
    settings["replication.type"] = nil
  else
    return false
  end
  return true
end

--- False if it was there already.
local function create_index(cluster, path, alias, mappings, settings)
  for name, value in pairs(product.of(cluster.client).index_settings) do
    settings[name] = value
  end
  settings.number_of_replicas = cluster.settings.replicas
  settings.auto_expand_replicas = not cluster.settings.replicas and "0-1" or nil
  local body = { settings = { index = settings }, mappings = mappings, aliases = { [alias:sub(2)] = {} } }
  while true do
    local status, reply = cluster.client:send { method = "PUT", path = path, body = json.encode(body) }
    if status == 200 or reply:find("resource_already_exists_exception", 1, true) then
      return status == 200
    elseif not give_way(settings, reply) then
      cluster.client:refuse(status, reply)
    end
  end
end

---@param cluster vitrine.Cluster
---@param format any
function indexes.check_format(cluster, format)
  if type(format) ~= "number" then
    local index = indexes.side(cluster):sub(2)
    failure.raise(("%s: the index %s is not a vitrine catalog's"):format(cluster.location, index), "invalid_file")
  elseif format > indexes.FORMAT then
    failure.raise(("%s has format version %d, and this vitrine reads up to version %d; upgrade vitrine")
      :format(cluster.location, format, indexes.FORMAT), "unsupported_format")
  end
end

--- Only the head of an older format can be read.
---@param cluster vitrine.Cluster
---@param format integer
function indexes.refuse_older(cluster, format)
  if format < indexes.FORMAT then
    failure.raise(("%s: the catalog has format version %d; run `vitrine upgrade` to bring it to %d")
      :format(cluster.location, format, indexes.FORMAT), "unsupported_format")
  end
end

--- Nil if there is no side index. Raises if it is not a catalog's.
---@param cluster vitrine.Cluster
---@return string? uuid
function indexes.find(cluster)
  local side = indexes.side(cluster)
  local reply, status = cluster.client:call("GET", side .. "/_mapping", nil, 404)
  if status == 404 then
    return nil
  end
  local about = ((reply[side:sub(2)] or {}).mappings or {})._meta or {}
  indexes.check_format(cluster, tostring(about.uuid):find("^%x+$") and about.vitrine)
  return about.uuid
end

--- Waits until each shard of the entities has a copy that works.
---@param cluster vitrine.Cluster
---@param uuid string
function indexes.await_health(cluster, uuid)
  local path = ("/_cluster/health%s?wait_for_status=yellow&timeout=%dms")
    :format(indexes.entities(cluster, uuid), math.ceil(cluster.settings.timeout * 500))
  local status, body = cluster.client:send { method = "GET", path = path }
  if status == 408 then
    cluster.client:fail("the catalog's index is red: some of its shards have no copy that works")
  elseif status ~= 200 and status ~= 403 then
    cluster.client:refuse(status, body)
  end
end

--- Makes what is missing, so that several clients can do it at once, and one can finish what another began.
---@param cluster vitrine.Cluster
---@return string uuid
function indexes.create(cluster)
  local proposed = core.random_token()
  local fields = { kind = { type = "keyword" }, number = { type = "long" } }
  create_index(cluster, indexes.side(cluster), indexes.side_alias(cluster, proposed),
    { dynamic = false, _meta = { vitrine = indexes.FORMAT, uuid = proposed }, properties = fields },
    { number_of_shards = 1 })
  local uuid = indexes.find(cluster) or failure.raise(cluster.location .. ": it was dropped as it was made", "conflict")
  -- Each write refreshes what it touches, so there is nothing for a timer to do.
  local is_new = create_index(cluster, indexes.entities(cluster, uuid), indexes.entities_alias(cluster, uuid),
    entity_mapping(), { number_of_shards = cluster.settings.shards, refresh_interval = "-1" })
  if not is_new then -- an older release may have begun it
    indexes.add_new_fields(cluster, uuid)
  end
  indexes.await_health(cluster, uuid)
  return uuid
end

--- The paths that name both indexes: one, but an older libcurl signs a comma wrongly.
local function both(cluster, uuid)
  local entities, side = indexes.entities(cluster, uuid), indexes.side(cluster)
  return cluster.settings.aws_region and { entities, side } or { side .. "," .. entities:sub(2) }
end

---@param cluster vitrine.Cluster
---@param uuid string
function indexes.drop(cluster, uuid)
  for _, path in ipairs(both(cluster, uuid)) do
    cluster.client:call("DELETE", path .. "?ignore_unavailable=true")
  end
end

--- The bytes of one copy.
---@param cluster vitrine.Cluster
---@param uuid string
---@return integer
function indexes.size(cluster, uuid)
  local bytes = 0
  for _, path in ipairs(both(cluster, uuid)) do
    local reply = cluster.client:call("GET", path .. "/_stats/store?filter_path=_all.primaries")
    bytes = bytes + ((((reply._all or {}).primaries or {}).store or {}).size_in_bytes or 0)
  end
  return math.floor(bytes)
end

return indexes
