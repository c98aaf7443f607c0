SELECT job FROM step WHERE id = :step
