SELECT name, coalesce(dflt_value, 'NULL') || ' AS' AS stand_in FROM pragma_table_info(:table)
