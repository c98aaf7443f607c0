SELECT 1 FROM made WHERE what = :what
