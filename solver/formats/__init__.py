"""Files in and out: boards, rules, move lists and solutions."""
