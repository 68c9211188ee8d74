from support.profiles import gcc_trained


def seeds(directory):
    return sorted(gcc_trained().glob("*.gcda"))
