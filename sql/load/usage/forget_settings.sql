DELETE FROM world_setting WHERE world = :world
