SELECT EXISTS (SELECT 1 FROM part CROSS JOIN part_usage ON part_usage.part = part.id
               WHERE part.world = :world)
