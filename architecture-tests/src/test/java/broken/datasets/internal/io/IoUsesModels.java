package broken.datasets.internal.io;

record IoUsesModels(broken.datasets.internal.models.SomeFile file) {}
