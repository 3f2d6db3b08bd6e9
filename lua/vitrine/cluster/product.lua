-- Which server answers. This is the only place that tells Elasticsearch from OpenSearch.
local product = {}

---@class vitrine.cluster.Product
---@field name string with its version
---@field is_opensearch boolean?
---@field index_settings table<string, any> that only this one knows
---@field takes_bitmaps boolean? a terms query on an `integer` field takes a Roaring bitmap
---@field sorts_by_id boolean?
---@field lists_ignored boolean? `_ignored` names the fields whose values were above `ignore_above`
---@field points_in_time { path: string, options: string, id: string }? how it keeps a snapshot, if it can

local OF_OPENSEARCH = { path = "/_search/point_in_time", options = "&allow_partial_pit_creation=false", id = "pit_id" }
local OF_ELASTICSEARCH = { path = "/_pit", options = "", id = "id" }

local function is_at_least(version, major, minor)
  local its_major, its_minor = version:match("^(%d+)%.(%d+)")
  return its_major and tonumber(its_major) * 1000 + tonumber(its_minor) >= major * 1000 + minor
end

local function detect(client)
  local about, status = client:call("GET", "/", nil, 403)
  if status == 403 then -- a user may be allowed its indexes and nothing else
    return { name = "a server that does not say its version", index_settings = {} }
  end
  local version = type(about.version) == "table" and about.version.number
  if type(version) ~= "string" then
    client:fail("the reply is not that of Elasticsearch or OpenSearch")
  end
  local is_opensearch = about.version.distribution == "opensearch" or tostring(about.tagline):find("OpenSearch") ~= nil
  -- OpenSearch can be set to call itself 7.10.2. Its second major version was the first on Lucene 9.
  local is_supported = is_opensearch and is_at_least(tostring(about.version.lucene_version), 9, 0)
    or not is_opensearch and is_at_least(version, 7, 17)
  local name = (is_opensearch and "OpenSearch " or "Elasticsearch ") .. version
  if not is_supported then
    client:fail(name .. " is too old; vitrine needs OpenSearch 2 or Elasticsearch 7.17, or later")
  end
  -- A replica that is sent segments lags behind a refresh, and a reader would see part of a commit.
  local has_segment_replicas = about.version.distribution == "opensearch" and is_at_least(version, 2, 7)
  return {
    name = name, index_settings = has_segment_replicas and { ["replication.type"] = "DOCUMENT" } or {},
    is_opensearch = is_opensearch,
    takes_bitmaps = about.version.distribution == "opensearch" and is_at_least(version, 2, 17),
    sorts_by_id = is_opensearch or not is_at_least(version, 8, 0), lists_ignored = not is_opensearch,
    points_in_time = not is_opensearch and OF_ELASTICSEARCH
      or about.version.distribution == "opensearch" and is_at_least(version, 2, 4) and OF_OPENSEARCH or nil,
  }
end

--- Asks once. Raises for a server that is too old, or neither.
---@param client vitrine.cluster.Client
---@return vitrine.cluster.Product
function product.of(client)
  client.product = client.product or detect(client)
  return client.product
end

return product
