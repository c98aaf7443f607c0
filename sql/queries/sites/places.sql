-- Each place with the best names that any bundle has for it, and whose bundle that is.
-- :witnesses, such as ",7,12,", spares the other bundles from being opened.
SELECT place.key, build, path, address, names, max(quality) AS quality, job.uid
FROM selected_step
CROSS JOIN step ON step.id = selected_step.id
CROSS JOIN job ON job.id = step.job
CROSS JOIN bundle ON bundle.step = step.id
    AND (:witnesses IS NULL OR instr(:witnesses, ',' || bundle.id || ','))
CROSS JOIN bundle_site_places(bundle.id) AS place
GROUP BY place.key
ORDER BY place.key
