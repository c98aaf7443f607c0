SELECT version,
       coalesce((SELECT changed FROM mpiacct.sources WHERE source = $1 AND reader = $2), 0),
       set_config('mpiacct.source', $1, true), set_config('mpiacct.reader', $2, true)
FROM mpiacct.format
