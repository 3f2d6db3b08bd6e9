local core = require "vitrine.core"
local client = require "vitrine.cluster.client"
local process = require "spec.torture.process"
local scratch = require "spec.support.scratch"
local settings = require "vitrine.settings"

local NODES = 3

local mode = { name = "three nodes", share = 0.006, faults = {} }

local function start_node(stage, i)
  local seeds = {}
  for other = 1, NODES do seeds[other] = "127.0.0.1:" .. stage.first_port + NODES + other end
  stage.nodes[i] = process.start("sh", "-c",
    'exec env OPENSEARCH_HEAP=400m OPENSEARCH_JAVA_OPTS=-XX:TieredStopAtLevel=1 "$@" >>"$0" 2>&1',
    stage.folder .. "/nodes.log", ".scripts/run-opensearch", tostring(stage.first_port + i),
    stage.folder .. "/node" .. i,
    "cluster.name=torture-" .. stage.first_port, "node.name=node" .. i,
    "transport.port=" .. stage.first_port + NODES + i,
    "discovery.seed_hosts=" .. table.concat(seeds, ","), "cluster.initial_cluster_manager_nodes=node1,node2,node3")
end

local function await_green(stage)
  local asking = client.new({ base = stage.urls[1] }, settings.of { hosts = stage.urls, timeout = 2 })
  stage:await("three green nodes", function()
    core.sleep(0.5)
    local answered, health = pcall(asking.call, asking, "GET", "/_cluster/health")
    return answered and health.status == "green" and health.number_of_nodes == NODES
  end)
end

function mode.set_up(stage)
  scratch.run("chmod 755 " .. scratch.quote(stage.folder))
  stage.patience = 300
  stage.nodes, stage.urls, stage.first_port = {}, {}, 19300 + tonumber(core.random_token():sub(1, 4), 16) % 60 * 10
  stage:later(function()
    for _, id in ipairs(stage.nodes) do process.kill(id) end
  end)
  for i = 1, NODES do
    start_node(stage, i)
    stage.urls[i] = "http://127.0.0.1:" .. stage.first_port + i
  end
  await_green(stage)
  stage:open(stage.urls[1] .. "/bank", { hosts = stage.urls, shards = 3, replicas = 1, lease = 3, history = 10 })
  await_green(stage)
  for _ = 1, 2 do stage:start("writer", { pause = 0.3 }) end
  stage:start("reader", { pause = 0.2 })
end

mode.faults["one node of three killed under load"] = function(stage)
  stage:await_progress()
  stage.victim = (stage.victim or math.random(NODES)) % NODES + 1
  core.sleep(math.random() * 0.3)
  process.kill(stage.nodes[stage.victim])
  stage:await_progress()
  start_node(stage, stage.victim)
  await_green(stage)
end

return mode
