from support.profiles import CLANG_PROFILES, clang_profile


def seeds(directory):
    return [clang_profile(*recipe) for recipe in CLANG_PROFILES]
