"""Models with random weights, small enough to build on the spot and needing no download."""

import pytest

_WORDS = "<unk> <pad> <image> yes no Yes No 0 1 2 3 4 5 6 7 8 9 it is red blue cat dog the a"


def _tokenizer(**options):
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import PreTrainedTokenizerFast

    backend = Tokenizer(models.WordLevel({w: n for n, w in enumerate(_WORDS.split())}, "<unk>"))
    backend.pre_tokenizer = pre_tokenizers.Whitespace()
    return PreTrainedTokenizerFast(
        tokenizer_object=backend, unk_token="<unk>", pad_token="<pad>", **options
    )


_SMALL = {
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}


def _classifier(folder, labels):
    import transformers

    config = transformers.BertConfig(vocab_size=32, id2label=dict(enumerate(labels)), **_SMALL)
    transformers.BertForSequenceClassification(config).save_pretrained(folder)
    _tokenizer(model_max_length=200).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_entailer(tmp_path_factory):
    return _classifier(tmp_path_factory.mktemp("nli"), ["contradiction", "neutral", "entailment"])


@pytest.fixture(scope="session")
def tiny_sentiment(tmp_path_factory):
    return _classifier(tmp_path_factory.mktemp("sentiment"), ["negative", "positive"])


@pytest.fixture(scope="session")
def tiny_vlm(tmp_path_factory):
    """A LLaVA, which has no fast path."""
    import transformers

    folder = tmp_path_factory.mktemp("vlm")
    config = transformers.LlavaConfig(
        vision_config=transformers.CLIPVisionConfig(image_size=16, patch_size=8, **_SMALL),
        text_config=transformers.LlamaConfig(vocab_size=32, **_SMALL),
        image_token_index=2,
        vision_feature_layer=-1,
    )
    transformers.LlavaForConditionalGeneration(config).save_pretrained(folder)
    transformers.LlavaProcessor(
        transformers.CLIPImageProcessorPil(size={"shortest_edge": 16}, crop_size=16),
        _tokenizer(extra_special_tokens={"image_token": "<image>"}),
        patch_size=8,
        vision_feature_select_strategy="default",
        num_additional_image_tokens=1,
        chat_template="<image> {{ messages[0].content[1].text }}",
    ).save_pretrained(folder)
    return str(folder)
