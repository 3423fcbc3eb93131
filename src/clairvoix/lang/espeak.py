"""Spelling to IPA with the eSpeak NG library."""

import ctypes
import functools
import re
import threading

import espeakng_loader

from clairvoix.errors import UserError

_SYNCHRONOUS = 2
_PHONEME_EVENTS = 0x0001
_DONT_EXIT = 0x8000
_UTF8 = 1
_IPA = 0x02
_lock = threading.Lock()  # The library has one voice and one output buffer for the whole process.


@functools.cache
def library() -> ctypes.CDLL:
    espeak = ctypes.CDLL(espeakng_loader.get_library_path())
    data = espeakng_loader.get_data_path()
    if espeak.espeak_Initialize(_SYNCHRONOUS, 0, data.encode(), _PHONEME_EVENTS | _DONT_EXIT) <= 0:
        raise UserError(f"eSpeak NG cannot load its data from {data}; try a shorter install path")
    espeak.espeak_TextToPhonemes.restype = ctypes.c_char_p
    return espeak


@functools.lru_cache(maxsize=1)  # Loading a voice costs more than transcribing a word.
def set_voice(voice: str) -> None:
    if library().espeak_SetVoiceByName(voice.encode()) != 0:
        raise UserError(f"eSpeak NG has no voice '{voice}'")


def to_ipa(word: str, voice: str) -> str:
    """The word's IPA, without stress or language-switch marks."""
    text = ctypes.c_char_p(word.encode())
    ipa = b""
    with _lock:
        set_voice(voice)
        while text.value:  # Each call reads one clause and moves the pointer on.
            ipa += library().espeak_TextToPhonemes(ctypes.byref(text), _UTF8, _IPA)
    return re.sub(r"\([a-z-]+\)|[ˈˌ\s-]", "", ipa.decode())
