SELECT job FROM step WHERE id = ?1
