-- The engines that are measured. The first is the one that the others are compared with.
--
--   engine.name, engine.version
--   engine.extension                   of its store's file
--   engine.import(path, catalog_file)  makes a durable store from JSON Lines
--   engine.remove(path)                deletes a store, if there is one
--   engine.open(path)                  gives a store:
--     store:prepare(query)             from evitaQL, a function that gives the response as Lua tables. Only that
--                                      function is timed; it is good until the next `prepare`
--     store:commit(change)             applies one of commits.lua's changes, durably
--     store:close()
return {
  (require "spec.bench.engines.vitrine"),
  (require "spec.bench.engines.sqlite.init"),
}
