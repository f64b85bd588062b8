fold_test(audio LINKS fold_audio)
