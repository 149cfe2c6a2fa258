package broken.domain.internal.families.one;

public class SomeModel {}
