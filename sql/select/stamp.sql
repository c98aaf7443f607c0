SELECT stamp AS "(stamp)" FROM selected_stamp
