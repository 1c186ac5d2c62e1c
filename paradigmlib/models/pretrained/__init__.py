"""Hugging Face masked and causal language models, as models of p(t | c) over whole words.

This package imports torch. It needs the extra package `transformers` only to load a model.
"""

import hashlib
import json
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from corpusio.preprocessing import BLANKS
from paradigmlib._checks import require_type
from paradigmlib.corpus import BLANK, Preprocessing, Vocabulary
from paradigmlib.models.devices import choose_device
from paradigmlib.models.pretrained.pieces import Context, Speller, Typed, own_words, written
from paradigmlib.models.protocol import Positions, Sentences, require_words

__all__ = ["PretrainedModel", "load_pretrained"]

Query = tuple[Sequence[str], int]  # words, and the position of the slot

_BATCH_PIECES = 1024  # padding included; larger batches are no faster on a CPU
_NEVER = 1e-300  # the probability of a word that has no piece in a slot, such as *won* before n't
_PATIENCE = 8.0  # seconds; the hub's own timeout and retries can add up to minutes


class _Reading(NamedTuple):
    """One input to the network, and the slots that are read off it."""

    pieces: list[int]
    slots: dict[int, list[int]]  # each place in the output that is read, and for which contexts


class PretrainedModel:
    """A masked or causal network behind the `LanguageModel` protocol.

    A masked network sees one mask in place of the slot's word, however many pieces that word has.
    A causal one sees only the words to the left. Either reads a query as it was typed, and a
    corpus's words as they would be written: `don't` and `$5`, not `do n't` and `$ 5`. Context
    beyond the network's limit is cut off.

    A word has a column in `log_probs` only if it is a single piece, and its probability is that
    piece's. For a causal network this includes longer words that begin with the same piece. All
    other pieces add up to the unknown token: that is the probability left out.
    `candidate_log_probs` scores any word.

    Parameters
    ----------
    network, tokenizer
        From `transformers`. The network is put in evaluation mode.
    vocabulary, preprocessing, language
        As for `load_pretrained`.

    Attributes
    ----------
    vocabulary
        The candidates that are a single piece, in their order. A model's own words have no counts.
    unscorable : list of str
        The other candidates. They are never members of a set, but can be read as context, as can
        any other word.
    piece_columns : numpy.ndarray
        The column that each piece spells, or 0, in each of the kinds of slot of `pieces.Speller`.
    masked : bool
        True for a masked network and False for a causal one.
    """

    reads_any_word = True

    def __init__(
        self,
        network: Any,
        tokenizer: Any,
        vocabulary: Vocabulary | None = None,
        preprocessing: Preprocessing | None = None,
        *,
        language: str = "en",
    ) -> None:
        self.network, self.tokenizer = network.eval(), tokenizer
        if vocabulary is not None:
            require_type(Vocabulary, vocabulary)
            if preprocessing is None and all(word == word.lower() for word in vocabulary):
                preprocessing = Preprocessing(language=language, rules=1)
        self._as_typed = preprocessing is None
        uncased = tokenizer.tokenize("A") == tokenizer.tokenize("a")
        # The rules spell the vocabulary, by which a stored calibration knows its model.
        self.preprocessing = preprocessing or Preprocessing(uncased, language=language, rules=1)
        self.masked = _is_masked(network.config)
        self._before, self._after = _frame(tokenizer, self.masked)
        limit = min(
            tokenizer.model_max_length, getattr(network.config, "max_position_embeddings", 1024)
        )
        self._room = limit - len(self._before) - len(self._after)
        words = vocabulary or own_words(tokenizer, self.preprocessing)
        self._speller = Speller(
            tokenizer, network.config.vocab_size, words, self.preprocessing, self._as_typed
        )
        self.vocabulary, self.piece_columns = self._speller.vocabulary, self._speller.columns
        self.unscorable = self._speller.unscorable if vocabulary else []

    def __repr__(self) -> str:
        more = f"; {len(self.unscorable):,} more cannot be scored" if self.unscorable else ""
        return (
            f"<{'masked' if self.masked else 'causal'} {self.network.config.model_type} model of "
            f"{len(self.vocabulary):,} words{more}>"
        )

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the words and weights, by which a stored calibration knows its model."""
        digest = hashlib.sha256(json.dumps(list(self.vocabulary)).encode())
        digest.update(self._speller.identity.tobytes())
        parts = (w.detach().float().cpu().contiguous().numpy() for w in self.network.parameters())
        if self._as_typed:  # versions of transformers order and share a network's parts differently
            return hashlib.sha256(
                b"".join(sorted({digest.digest(), *(hashlib.sha256(p).digest() for p in parts)}))
            ).hexdigest()
        for part in parts:
            digest.update(part.data)
        return digest.hexdigest()

    def query(self, query: str | Sequence[str]) -> Query:
        """Parse a sentence with one blank into the `words` and `slot` that other methods take.

        Unless `preprocessing` was chosen, the text on each side of the blank stays as it was
        typed. A blank that ends the sentence gets a full stop after it.
        """
        sides = BLANKS.split(query.strip()) if self._as_typed and isinstance(query, str) else []
        if len(sides) != 2 or not any(sides):
            return self.preprocessing.query(query)
        stop = "。" if self.preprocessing.language in ("zh", "ja") else "."
        return Typed([sides[0], BLANK, sides[1] or stop]), 1

    def log_probs(self, words: Sequence[str]) -> np.ndarray:
        """Log p(t | c), of shape (len(words), len(vocabulary)). Row i never depends on word i."""
        return self.slot_log_probs([words], [range(len(words))])

    def slot_log_probs(self, sentences: Sentences, positions: Positions) -> np.ndarray:
        """The rows of `log_probs` for the given positions of each sentence, stacked."""
        return self.distributions(sentences, positions)[0]

    def distributions(
        self, sentences: Sentences, positions: Positions
    ) -> tuple[np.ndarray, np.ndarray]:
        """`slot_log_probs`, and each slot's entropy in bits, over all the network's pieces."""
        contexts: list[Context] = []
        for words, wanted in zip(sentences, positions, strict=True):
            require_words(words)
            contexts += [self._context(words, range(len(words))[slot]) for slot in wanted]

        result = np.empty((len(contexts), len(self.vocabulary)), dtype=np.float32)
        entropy = np.empty(len(contexts))
        for row, log_probs in self._piece_log_probs(contexts):
            probs = np.exp(log_probs)
            of_words = np.bincount(
                self.piece_columns[contexts[row].kind], probs, len(self.vocabulary)
            )
            result[row], entropy[row] = np.log(of_words.clip(_NEVER)), -probs @ log_probs
        return result, entropy / np.log(2)

    def candidate_log_probs(
        self, words: Sequence[str], slot: int, candidates: str | Sequence[str]
    ) -> np.ndarray:
        """The log-probability of each candidate in one slot, however many pieces it has.

        A word's pieces are predicted from left to right, each given those before it, and their
        probabilities are multiplied. Capitalised forms are added up, as in `log_probs`.

        A masked network gets a mask for each piece still to come. That tells it the word's length,
        so compare words of unlike length with care. Sets are calibrated on single pieces, and
        their guarantee says nothing about these scores.

        Parameters
        ----------
        words, slot
            A sentence's words and the position of its blank, as `query` returns them.
        candidates
            A list of words, or one word.

        Returns
        -------
        numpy.ndarray
            A value for each candidate: minus infinity if the tokeniser cannot spell it.
        """
        require_words(words)
        if BLANK in words and words[slot] != BLANK:
            raise ValueError(
                f"The blank is at position {words.index(BLANK)}, not {slot}. "
                "model.query(sentence) gives the words and the slot."
            )
        listed = [candidates] if isinstance(candidates, str) else candidates
        return self.spelt_log_probs([(words, range(len(words))[slot])] * len(listed), listed)

    def spelt_log_probs(self, queries: Sequence[Query], candidates: Sequence[str]) -> np.ndarray:
        """`candidate_log_probs` for many queries at once, with one candidate for each."""
        contexts: list[Context] = []
        steps: list[tuple[int, int]] = []  # for each context, its spelling and the piece to predict
        owners: list[int] = []  # for each spelling, its candidate
        for i, (query, word) in enumerate(zip(queries, candidates, strict=True)):
            before, after, kind = self._context(*query)
            for run in self._speller.spellings(word, kind):
                masks = [self.tokenizer.mask_token_id] * len(run)
                contexts += [
                    Context([*before, *run[:n]], masks[n + 1 :] + after, kind)
                    for n in range(len(run))
                ]
                steps += [(len(owners), piece) for piece in run]
                owners.append(i)
        spellings, totals = np.zeros(len(owners)), np.full(len(candidates), -np.inf)
        for row, log_probs in self._piece_log_probs(contexts):
            spellings[steps[row][0]] += log_probs[steps[row][1]]
        np.logaddexp.at(totals, owners, spellings)
        return totals

    def _context(self, words: Sequence[str], slot: int) -> Context:
        if isinstance(words, Typed):
            return self._speller.context(words[0], words[2] if self.masked else "")
        left = words[max(0, slot - self._room) : slot]
        right = words[slot + 1 : slot + 1 + self._room] if self.masked else []
        texts = written([*left, BLANK, *right], self.preprocessing.language)
        before = "".join(texts[: len(left) + 1]).removesuffix(BLANK)
        return self._speller.context(before, "".join(texts[len(left) + 1 :]))

    def _input(self, context: Context) -> tuple[list[int], int]:
        """The pieces that the network reads, and the place in its output that predicts the slot."""
        before, after, _ = context
        if not self.masked:
            pieces = self._before + before[-self._room :]
            return pieces, len(pieces) - 1
        pieces = [*before, self.tokenizer.mask_token_id, *after]
        start = max(0, min(len(before) - self._room // 2, len(pieces) - self._room))
        framed = self._before + pieces[start : start + self._room] + self._after
        return framed, len(self._before) + len(before) - start

    def _piece_log_probs(self, contexts: list[Context]) -> Iterator[tuple[int, np.ndarray]]:
        """Each context's number, and the log-probability of each piece in its slot."""
        readings: list[_Reading] = []
        inputs = [(*self._input(context), row) for row, context in enumerate(contexts)]
        # A causal network's pass over a text also serves its beginnings, which sort right after it.
        for pieces, place, row in sorted(inputs, reverse=True):
            last = readings[-1].pieces if readings else []
            if pieces != (last if self.masked else last[: len(pieces)]):
                readings.append(_Reading(pieces, {}))
            readings[-1].slots.setdefault(place, []).append(row)
        for batch in _batches(readings):
            asking = [rows for reading in batch for rows in reading.slots.values()]
            for rows, logits in zip(asking, self._logits(batch).cpu(), strict=True):
                yield from zip(rows, repeat(logits.double().log_softmax(dim=0).numpy()))

    @torch.inference_mode()
    def _logits(self, batch: list[_Reading]) -> torch.Tensor:
        """The network's score for each piece in each slot of a batch."""
        rows = [torch.tensor(reading.pieces) for reading in batch]
        pieces = pad_sequence(rows, batch_first=True, padding_value=-1).to(self.network.device)
        which = [i for i, reading in enumerate(batch) for _ in reading.slots]
        where = [place for reading in batch for place in reading.slots]
        narrowed = False

        def slots_only(_: Any, inputs: tuple[torch.Tensor, ...]) -> torch.Tensor:
            nonlocal narrowed  # the last layer is a third of the work, and most of the memory
            narrowed = True
            return inputs[0][which, where][None]

        with self.network.get_output_embeddings().register_forward_pre_hook(slots_only):
            output = self.network(
                input_ids=pieces.clamp(min=0), attention_mask=(pieces >= 0).long()
            )
        return output.logits[0] if narrowed else output.logits[which, where]


def _batches(readings: list[_Reading]) -> Iterator[list[_Reading]]:
    """Readings of like length together, so that little is padding."""
    batch: list[_Reading] = []
    for reading in sorted(readings, key=lambda reading: len(reading.pieces)):
        if batch and (len(batch) + 1) * len(reading.pieces) > _BATCH_PIECES:
            yield batch
            batch = []
        batch.append(reading)
    if batch:
        yield batch


def _frame(tokenizer: Any, masked: bool) -> tuple[list[int], list[int]]:
    """The special pieces that go before and after a sentence."""
    if not masked:
        marks = [i for i in (tokenizer.bos_token_id, tokenizer.eos_token_id) if i is not None]
        if not marks:
            raise ValueError("This tokeniser has no piece to start a text with: set its bos_token.")
        return marks[:1], []
    if tokenizer.mask_token is None:
        raise ValueError("This tokeniser has no piece to hide a word with: set its mask_token.")
    pieces = tokenizer(tokenizer.mask_token)["input_ids"]
    place = pieces.index(tokenizer.mask_token_id)
    return pieces[:place], pieces[place + 1 :]


def _is_masked(config: Any) -> bool:
    """Whether a model fills in masks (True) or continues a text (False)."""
    import transformers

    if not getattr(config, "is_encoder_decoder", False):
        decoder = getattr(config, "is_decoder", False)
        if type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING and not decoder:
            return True
        if type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
            return False
    raise ValueError(
        f"A {config.model_type!r} model is neither a masked nor a causal language model. "
        "Choose one like BERT or GPT-2."
    )


def load_pretrained(
    name: str | os.PathLike[str],
    vocabulary: Vocabulary | None = None,
    preprocessing: Preprocessing | None = None,
    *,
    language: str = "en",
    device: str | None = None,
) -> PretrainedModel:
    """Open a masked or causal model from a folder or from the Hugging Face hub.

    Downloads follow the hub's own settings, such as `HF_HOME` and `HF_HUB_OFFLINE`. Only
    safetensors weights are read, and no code that comes with a model is run.

    Parameters
    ----------
    name
        Such as "distilbert/distilbert-base-uncased" or "openai-community/gpt2".
    vocabulary
        The words that may fill a slot. By default they are the model's own, with its capitals:
        each piece that is a whole word or a punctuation mark. Give another model's vocabulary to
        compare the two on the same words. If it has no capitals, queries are lower-cased too.
    preprocessing
        Read queries as this does, such as `corpus.preprocessing`, and not as they were typed. If
        it lower-cases, a word's probability is summed over its capitalised forms.
    language
        The code or name of the text's language, where no `preprocessing` says it.
    device
        "cpu", "cuda" or "mps". By default, the fastest.

    Raises
    ------
    ImportError
        If `transformers` is not installed.
    OSError
        If there is no such model. It is a `ConnectionError`, raised within seconds, if the model
        is not cached and the hub does not answer.
    """
    name, where = os.path.expanduser(name), choose_device(device)
    with _quiet_transformers():
        network, tokenizer = _find(name)
    network = network.float().to(where)
    return PretrainedModel(network, tokenizer, vocabulary, preprocessing, language=language)


def _quiet_transformers() -> ExitStack:
    """Import it, and hold back reports and progress bars, which a notebook would store."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of widgets for bars that we turn off
            import huggingface_hub
            import tqdm.auto  # noqa: F401
            import transformers
    except ImportError as error:
        raise ImportError(
            "Pretrained models need the package transformers: pip install transformers"
        ) from error
    afterwards = ExitStack()
    for logging in (transformers.logging, huggingface_hub.logging):
        afterwards.callback(logging.set_verbosity, logging.get_verbosity())
        logging.set_verbosity_error()
    if transformers.logging.is_progress_bar_enabled():
        afterwards.callback(transformers.logging.enable_progress_bar)
    transformers.logging.disable_progress_bar()
    return afterwards


def _find(name: str) -> tuple[Any, Any]:
    """The network and tokeniser in a folder, in the hub's cache or on the hub, in that order."""
    if Path(name).is_dir():
        return _open(name, local_files_only=True)
    with suppress(OSError):
        return _open(name, local_files_only=True)
    _require_hub(name)
    return _open(name)


def _open(name: str, **where: bool) -> tuple[Any, Any]:
    import transformers

    options: dict[str, Any] = {**where, "trust_remote_code": False}
    if Path(name).is_dir() and not (Path(name) / "config.json").is_file():
        raise OSError(f"The folder {name} has no config.json, so it holds no Hugging Face model.")
    masked = _is_masked(transformers.AutoConfig.from_pretrained(name, **options))
    kind: Any = transformers.AutoModelForMaskedLM if masked else transformers.AutoModelForCausalLM
    network, loading = kind.from_pretrained(
        name, use_safetensors=True, output_loading_info=True, **options
    )
    if missing := sorted(loading["missing_keys"]):
        raise ValueError(
            f"{name} lacks weights that predict words, such as {missing[0]}. It may have been "
            "fine-tuned for another task: choose the model that it was made from."
        )
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
    if len(tokenizer) <= len(tokenizer.all_special_ids):  # what missing files give, with no error
        raise OSError(f"The files of {name} include no tokeniser.")
    return network, tokenizer


def _require_hub(name: str) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=_PATIENCE)
    except Exception as error:  # the classes differ between versions of the hub's client
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404) or isinstance(error, ValueError):
            raise OSError(
                f"{name!r} is neither a folder nor a model open to you on the Hugging Face hub. "
                "A name there looks like 'distilbert/distilgpt2'."
            ) from error
        raise ConnectionError(
            f"{name} is not in the Hugging Face cache, and the hub cannot be reached. Run this "
            "once with a network and without HF_HUB_OFFLINE, or give the folder of a saved model."
        ) from error
