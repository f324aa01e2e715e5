// %% needs: gpu
// # Only on a GPU

int main() {}
